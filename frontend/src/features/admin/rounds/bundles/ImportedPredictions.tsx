import { Alert } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { plural } from "@/shared/format";
import { useNouns } from "@/shared/kinds";
import { useVideoNames } from "@/shared/videos/search";

export function ImportedPredictions({ model }: { model: Schemas["Model"] }) {
  const nouns = useNouns();
  const learned = useVideoNames(model.training_video_ids);
  const videos = plural(Number(model.settings.operations), nouns.video, nouns.videos);
  return (
    <Alert color="gray" role="note" title={`Predictions for ${videos}, made elsewhere`}>
      {model.active ? "They" : "Once you make this model active, they"} pre-label those{" "}
      {nouns.videos} and choose their questions. It has no weights, so it says nothing of any other.{" "}
      {learned
        ? `It was trained on ${learned}.`
        : `It is said not to have been trained on any of this project’s ${nouns.videos}.`}
    </Alert>
  );
}
