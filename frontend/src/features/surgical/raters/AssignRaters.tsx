import { Button, Checkbox, MultiSelect, Stack, Text } from "@mantine/core";
import { useState } from "react";

import { plural } from "@/shared/format";
import { useProject } from "@/shared/project";
import { useUser } from "@/shared/session";
import { DialogActions, DialogButton } from "@/shared/ui/DialogButton";
import { Refusal } from "@/shared/ui/Refusal";
import { VideoMultiPicker } from "@/shared/videos/VideoPicker";

import { useAssignRaters, useRatedOperations } from "./api";

const asOptions = (items: { id: number; name: string }[]) =>
  items.map(({ id, name }) => ({ value: String(id), label: name }));

export function AssignRaters() {
  return (
    <DialogButton label="Give to raters" variant="default">
      {(close) => <Form close={close} />}
    </DialogButton>
  );
}

function Form({ close }: { close: () => void }) {
  const [{ members }, admin, assign] = [useProject(), useUser(), useAssignRaters()];
  const [raterIds, setRaterIds] = useState<string[]>([]);
  const [videoIds, setVideoIds] = useState<number[]>([]);
  const [qualifies, setQualifies] = useState(false);
  const colleagues = members.filter(
    ({ id, role, active }) => active && id !== admin.id && ["surgeon", "admin"].includes(role),
  );
  const references = useRatedOperations({ only: "locked" }).data?.rows.locks ?? [];
  const locked = references.map(({ video_id }) => video_id);
  const chosen = qualifies ? videoIds.filter((id) => locked.includes(id)) : videoIds;
  const body = {
    rater_ids: raterIds.map(Number),
    video_ids: chosen,
    is_qualification: qualifies,
  };
  return (
    <Stack>
      <MultiSelect
        label="Raters"
        searchable
        data={asOptions([...colleagues, admin])}
        value={raterIds}
        onChange={setRaterIds}
      />
      <Checkbox
        label="As a qualification"
        description="They are scored against locked references. Their labels count for nothing else."
        checked={qualifies}
        onChange={({ target }) => setQualifies(target.checked)}
      />
      <VideoMultiPicker
        label="Operations"
        mayChooseAll
        among={{ only_admitted: true, ids: qualifies ? locked : undefined }}
        nothingFound={qualifies ? "No such locked reference" : "No such operation"}
        value={chosen}
        onChange={setVideoIds}
      />
      <Text size="sm" c="dimmed">
        Until they hand an operation in, raters see none of its labels, comments or predictions.
      </Text>
      <Refusal error={assign.error} />
      <DialogActions onCancel={close}>
        <Button
          disabled={chosen.length === 0 || raterIds.length === 0}
          loading={assign.isPending}
          onClick={() => assign.mutate(body, { onSuccess: close })}
        >
          Give {plural(chosen.length, "operation")} to {plural(raterIds.length, "rater")}
        </Button>
      </DialogActions>
    </Stack>
  );
}
