import { Alert, Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { useNouns } from "@/shared/kinds";
import { useVideoNames } from "@/shared/videos/search";

/** Names the validation videos that would have flattered a model, which had learned them. */
export function LeftOutNotice({ model }: { model: Schemas["Model"] }) {
  const nouns = useNouns();
  const uncompared = useVideoNames(model.uncompared_video_ids);
  const unmeasured = useVideoNames(model.unmeasured_video_ids);
  if (!uncompared && !unmeasured) return null;
  return (
    <Alert color="gray" role="note" title={`Validation ${nouns.videos} that were left out`}>
      {uncompared && (
        <Text inherit>
          Not in the comparison: {uncompared}. The model that was active had learned from the same
          patient, which would flatter it.
        </Text>
      )}
      {unmeasured && (
        <Text inherit>
          Not measured on: {unmeasured}.{" "}
          {model.encoder
            ? `This model’s fine-tuned encoder had learned from the same patient. Run a thorough round, or set another ${nouns.video} to “Validation”.`
            : "This model had learned from the same patient."}
        </Text>
      )}
    </Alert>
  );
}
