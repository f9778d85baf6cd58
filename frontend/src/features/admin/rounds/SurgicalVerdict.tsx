import type { Schemas } from "@/api/client";
import { plural } from "@/shared/format";
import { Section } from "@/shared/Page";

import { Advice } from "./Advice";
import { Figures } from "./Figures";
import { measuresOf } from "./measures";
import { VerdictBanner } from "./VerdictBanner";

interface Props {
  model: Schemas["Model"];
  metrics: Schemas["SurgicalMetrics"];
}

export function SurgicalVerdict({ model, metrics }: Props) {
  const best = Math.max(metrics.accuracy, metrics.whole_video_accuracy);
  return (
    <>
      <VerdictBanner model={model}>
        {best <= metrics.elapsed_time_accuracy &&
          "This model does not yet beat a guess from elapsed time alone."}
      </VerdictBanner>
      <Section
        title="Accuracy"
        description={`On ${plural(model.validation_video_ids.length, "validation operation")} that the model was not trained on.`}
      >
        <Figures measures={measuresOf(metrics)} />
        {model.comparison && <Advice comparison={model.comparison} />}
      </Section>
    </>
  );
}
