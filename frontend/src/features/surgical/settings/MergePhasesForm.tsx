import { Button, NativeSelect, Stack, Text } from "@mantine/core";
import { type FormEvent, useState } from "react";

import { DialogActions } from "@/shared/DialogButton";
import { ownPhases } from "@/shared/phases";
import { useProject } from "@/shared/project";
import { Refusal } from "@/shared/Refusal";

import { useMergePhases } from "./api";
import { optionsOf } from "./phaseOptions";
import { PhasesChanged } from "./Recheck";

const UNCHOSEN = { value: "", label: "Choose a phase" };

export function MergePhasesForm({ onClose }: { onClose: () => void }) {
  const { phases } = useProject();
  const merge = useMergePhases();
  const [phaseId, setPhaseId] = useState("");
  const [intoId, setIntoId] = useState("");
  if (merge.isSuccess) {
    const { phase, into } = merge.variables;
    return (
      <PhasesChanged summary={`“${phase.name}” is now part of “${into.name}”.`} onClose={onClose} />
    );
  }
  const phase = phases.find(({ id }) => String(id) === phaseId);
  const others = phases.filter((other) => other !== phase);
  const into = others.find(({ id }) => String(id) === intoId);
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (phase && into) merge.mutate({ phase, into });
  };
  return (
    <form onSubmit={submit}>
      <Stack>
        <NativeSelect
          label="Phase to give up"
          data={[UNCHOSEN, ...optionsOf(ownPhases(phases))]}
          value={phaseId}
          onChange={(event) => setPhaseId(event.target.value)}
        />
        <NativeSelect
          label="Its labels become"
          data={[UNCHOSEN, ...optionsOf(others)]}
          value={into ? intoId : ""}
          onChange={(event) => setIntoId(event.target.value)}
        />
        <Text size="sm" c="dimmed">
          Surgeons are no longer offered the first phase, and its labels are marked for another
          look. This cannot be undone.
        </Text>
        <Refusal error={merge.error} />
        <DialogActions onCancel={onClose}>
          <Button type="submit" color="red" disabled={!phase || !into} loading={merge.isPending}>
            Merge for good
          </Button>
        </DialogActions>
      </Stack>
    </form>
  );
}
