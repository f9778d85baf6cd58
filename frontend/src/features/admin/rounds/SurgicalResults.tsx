import { Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { Section } from "@/shared/Page";

import { ConfusionMatrix } from "./ConfusionMatrix";
import { PhaseTable } from "./PhaseTable";
import { PickedClips } from "./PickedClips";
import { Ribbons } from "./Ribbons";
import { SurgicalVerdict } from "./SurgicalVerdict";

interface Props {
  round: Schemas["Round"];
  model: Schemas["Model"];
}

export function SurgicalResults({ round, model }: Props) {
  return (
    <>
      {model.metrics?.kind === "surgical" ? (
        <>
          <SurgicalVerdict model={model} metrics={model.metrics} />
          <Ribbons modelId={model.id} />
          <ConfusionMatrix confusion={model.metrics.confusion} />
          <PhaseTable metrics={model.metrics} />
        </>
      ) : (
        <Section title="Not measured">
          <Text size="sm">
            No validation operation was fully labelled. Under Operations, set one to “Validation”,
            then confirm it in the editor or import its phase file; the next round is measured on
            it.
          </Text>
        </Section>
      )}
      <PickedClips round={round} model={model} />
    </>
  );
}
