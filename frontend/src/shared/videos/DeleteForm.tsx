import { Alert, Button, Checkbox, List, Stack, Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { type ReactNode, useState } from "react";

import type { Schemas } from "@/api/client";
import { DialogActions } from "@/shared/ui/DialogButton";
import { plural } from "@/shared/format";
import { useNouns } from "@/shared/kinds";
import { Loaded } from "@/shared/ui/Loaded";
import { Refusal } from "@/shared/ui/Refusal";

import { useDeleteVideo, useErasurePreview } from "./changes";

interface Props {
  video: Schemas["Video"];
  onClose: () => void;
}

export function DeleteForm({ video, onClose }: Props) {
  const preview = useErasurePreview(video.id);
  const [withModels, setWithModels] = useState(false);
  const erase = useDeleteVideo(video.id, (...outcome) => announce(video, ...outcome));
  return (
    <Loaded query={preview}>
      {(erasure) => (
        <Stack>
          <Consequences video={video} erasure={erasure}>
            <Models erasure={erasure} areDeleted={withModels} onChange={setWithModels} />
          </Consequences>
          <Refusal error={erase.error} />
          <DialogActions onCancel={onClose}>
            <Button color="red" loading={erase.isPending} onClick={() => erase.mutate(withModels)}>
              Delete for good
            </Button>
          </DialogActions>
        </Stack>
      )}
    </Loaded>
  );
}

interface ConsequencesProps extends Pick<Props, "video"> {
  erasure: Schemas["Erasure"];
  children: ReactNode;
}

function Consequences({ video, erasure, children }: ConsequencesProps) {
  const { related_videos, running_round, signed_reports, snapshots } = erasure;
  const work = useNouns().label;
  const reports = signed_reports ? `, with ${plural(signed_reports, "signed report")}` : "";
  return (
    <>
      <Text size="sm">
        This erases the footage of patient {video.patient_code} and every {work} on it{reports}. It
        cannot be undone.
      </Text>
      {children}
      {snapshots > 0 && (
        <Text size="sm">
          It also leaves {plural(snapshots, "snapshot")}, and every dataset on the server.
        </Text>
      )}
      {running_round !== null && (
        <Text size="sm">
          Round {running_round} is under way, and will repeat any training that used it.
        </Text>
      )}
      {related_videos.length > 0 && (
        <Alert color="gray" title="These stay until you delete them too">
          <List size="sm">
            {related_videos.map(({ id, name, project_name, same_footage }) => (
              <List.Item key={id}>
                “{name}” in {project_name}: the same {same_footage ? "footage" : "patient code"}
              </List.Item>
            ))}
          </List>
        </Alert>
      )}
      <Text size="sm" c="dimmed">
        Backups, and files that were downloaded or written by a command, are not reached.
      </Text>
    </>
  );
}

interface ModelsProps {
  erasure: Schemas["Erasure"];
  areDeleted: boolean;
  onChange: (areDeleted: boolean) => void;
}

function Models({ erasure, areDeleted, onChange }: ModelsProps) {
  const { models, calibrated_encoders } = erasure;
  const choice = (label: string) => (
    <Checkbox
      label={label}
      checked={areDeleted}
      onChange={({ target }) => onChange(target.checked)}
    />
  );
  const sequel = areDeleted && <Text size="sm">{whatFollows(erasure)}</Text>;
  if (!models.length)
    return (
      <>
        <Text size="sm">No model was trained on it.</Text>
        {calibrated_encoders.length > 0 && choice("Also delete the encoder’s calibration")}
        {sequel}
      </>
    );
  return (
    <Alert
      color={areDeleted ? "red" : "yellow"}
      title={`${plural(models.length, "model")} learned from it`}
    >
      <Stack gap="xs">
        <List size="sm">
          {models.map((model) => (
            <List.Item key={model.id}>{describe(model)}</List.Item>
          ))}
        </List>
        {choice(`Also delete ${models.length > 1 ? "these models" : "this model"}`)}
        {sequel || (
          <Text size="sm">
            Models keep what they learned, and can be deleted only now, with the footage.
          </Text>
        )}
      </Stack>
    </Alert>
  );
}

function whatFollows(erasure: Schemas["Erasure"]) {
  return [
    erasure.models.length > 0 &&
      "Weights, fine-tuned encoders and predictions go. Other patients’ labels and signed reports stay.",
    succession(erasure),
    erasure.calibrated_encoders.length > 0 &&
      "The encoder loses a calibration that may come from it, and is slower until you choose it again in Settings.",
  ]
    .filter(Boolean)
    .join(" ");
}

function succession({ models, successors }: Schemas["Erasure"]) {
  const heirs = successors.map((version) => `Model ${version} takes over.`);
  const orphans = models.filter(({ active }) => active).length - successors.length;
  const where = successors.length ? " for the rest" : "";
  return [
    ...heirs,
    ...(orphans ? [`No model takes over${where}, until a new round has run.`] : []),
  ].join(" ");
}

function describe({ version, active, through_encoder_only }: Schemas["TrainedModel"]) {
  const notes = [active && "active", through_encoder_only && "through its fine-tuned encoder"];
  const noted = notes.filter(Boolean).join(", ");
  return `Model ${version}${noted && ` (${noted})`}`;
}

function announce(video: Schemas["Video"], erasure: Schemas["Erasure"], withModels: boolean) {
  const { models } = erasure;
  const listed = models.map(describe).join(", ");
  const fate = withModels
    ? `Deleted with it: ${listed}. ${succession(erasure)}`
    : `Trained on it: ${listed}. The audit log keeps this list.`;
  notifications.show({
    title: `“${video.name}” has been erased`,
    message: models.length ? fate : "No model was trained on it.",
    autoClose: models.length ? false : 5000,
    closeButtonProps: { "aria-label": "Close" },
  });
}
