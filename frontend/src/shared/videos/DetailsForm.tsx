import { Alert, Button, Stack, Text, TextInput } from "@mantine/core";
import { isNotEmpty } from "@mantine/form";

import type { Schemas } from "@/api/client";
import { DialogActions } from "@/shared/ui/DialogButton";
import { changesBetween } from "@/shared/forms/changes";
import { DraftRefusal } from "@/shared/forms/DraftRefusal";
import { useDraft } from "@/shared/forms/useDraft";
import { useKind } from "@/shared/kinds";
import { useRefreshProject } from "@/shared/project";
import { Refusal } from "@/shared/ui/Refusal";

import { changeVideo, useMovesPreview } from "./changes";
import { SPLITS } from "./SplitSelect";

type Video = Schemas["Video"];

const valuesOf = ({ name, patient_code, recorded_on, device }: Video) => ({
  name,
  patient_code,
  recorded_on: recorded_on ?? "",
  device: device ?? "",
});

const toRequest = ({ recorded_on, device, ...required }: ReturnType<typeof valuesOf>) => ({
  ...required,
  recorded_on: recorded_on || null,
  device: device.trim() || null,
});

export function DetailsForm({ video, onClose }: { video: Video; onClose: () => void }) {
  const { nouns, videos } = useKind();
  const draft = useDraft({
    row: video,
    valuesOf,
    rules: { name: isNotEmpty("Enter a name."), patient_code: isNotEmpty("Enter a code.") },
    save: ({ before, values, revision }) =>
      changeVideo(video.id, changesBetween(toRequest(before), toRequest(values)), revision),
    refresh: useRefreshProject(),
  });
  const preview = useMovesPreview(video.id);
  const { patient_code } = draft.values;
  const move = preview.variables?.patient_code === patient_code ? preview.data?.[0] : undefined;

  const save = () => draft.save({ onSuccess: onClose });
  function saveUnlessItMoves() {
    if (move || patient_code === draft.before.patient_code) return save();
    preview.mutate({ patient_code }, { onSuccess: (moves) => moves.length || save() });
  }

  return (
    <form onSubmit={draft.submit(saveUnlessItMoves)}>
      <Stack>
        <TextInput label="Name" data-autofocus {...draft.field("name")} />
        <TextInput label="Patient code" {...draft.field("patient_code")} />
        {videos.hasDateAndDevice && (
          <>
            <TextInput label="Date" type="date" {...draft.field("recorded_on")} />
            <TextInput label="Device" {...draft.field("device")} />
          </>
        )}
        {video.source_names.length > 0 && (
          <Text size="sm" c="dimmed" style={{ overflowWrap: "anywhere" }}>
            {video.source_names.length > 1 ? "Joined" : "Added"} from{" "}
            {video.source_names.join(", then ")}. Only admins see this.
          </Text>
        )}
        {move && (
          <Alert
            color="yellow"
            title={`This moves it to ${SPLITS[move.split].label.toLowerCase()}`}
          >
            Patient {patient_code}’s other {nouns.videos} are there, and they stay together. It then{" "}
            {SPLITS[move.split].meaning}.
          </Alert>
        )}
        <Refusal error={preview.error} />
        <DraftRefusal draft={draft} />
        <DialogActions onCancel={onClose}>
          <Button type="submit" loading={preview.isPending || draft.isSaving}>
            {move ? "Save and move" : "Save"}
          </Button>
        </DialogActions>
      </Stack>
    </form>
  );
}
