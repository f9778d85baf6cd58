import { Alert, Progress, SimpleGrid, Table } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { percent, plural } from "@/shared/format";
import type { ResultsProps } from "@/shared/kinds";
import { Section } from "@/shared/ui/Page";
import { Advice } from "@/shared/rounds/Advice";
import { Figures } from "@/shared/rounds/Figures";
import { isWorse } from "@/shared/rounds/verdict";
import { VerdictBanner } from "@/shared/rounds/VerdictBanner";

import { CoverageChart, RocChart } from "./Charts";
import { measuresOf } from "./measures";

/** By what was left out of the threshold that a finding was held against. */
const HOW_MEASURED = {
  patient:
    "Here and under Sensitivity, each patient’s findings are held against a threshold that only the other patients’ findings set.",
  lesion:
    "Here and under Sensitivity, each finding is held against a threshold that it did not set. All come from one patient, so fewer may be flagged in others: validate on a second patient with lesions.",
  nothing: "As these findings set it, expect fewer to be flagged in new studies.",
};

export default function Results({ round, model }: ResultsProps) {
  const { metrics, threshold } = model;
  if (metrics?.kind !== "capsule") {
    return (
      <Uncalibrated title="Not measured, and uncalibrated">
        No validation study that is new to the model had been signed or imported.
      </Uncalibrated>
    );
  }
  const studies = plural(model.validation_video_ids.length, "study", "studies");
  return (
    <>
      <VerdictBanner model={model}>
        {!isWorse(model) && "This model became active when the round ended."}
        {(metrics.auc ?? 1) <= 0.5 &&
          " It ranks no better than chance, so do not rely on its flags."}
      </VerdictBanner>
      {threshold === null && (
        <Uncalibrated title="Uncalibrated">The validation studies had no lesion.</Uncalibrated>
      )}
      <Section
        title="Validation"
        description={`On ${metrics.abnormal.toLocaleString("en")} abnormal and ${plural(metrics.normal, "normal segment")} of ${studies} that the model was not trained on.`}
      >
        <Figures measures={measuresOf(model)} />
        {model.comparison && <Advice comparison={model.comparison} />}
      </Section>
      {metrics.roc.length > 0 && (
        <SimpleGrid cols={2}>
          <RocChart metrics={metrics} />
          <CoverageChart coverage={metrics.coverage} />
        </SimpleGrid>
      )}
      {threshold !== null && (
        <Section
          title="Findings flagged"
          description={`The threshold is ${threshold.toPrecision(3)}, set to flag ${percent(round.sensitivity)} of findings. ${HOW_MEASURED[metrics.cross_fitted_by ?? "nothing"]}`}
        >
          <ByFinding findings={metrics.by_finding} />
        </Section>
      )}
    </>
  );
}

function Uncalibrated({ title, children }: { title: string; children: string }) {
  return (
    <Alert color="yellow" role="status" title={title}>
      {children} Flags use a fixed threshold whose sensitivity is unknown, and physicians are told
      so. Under Studies, set a study with lesions to “Validation”, have its report signed or import
      its findings, and start another round.
    </Alert>
  );
}

function ByFinding({ findings }: { findings: Schemas["FindingSensitivity"][] }) {
  const sum = (count: "found" | "total") => findings.reduce((all, each) => all + each[count], 0);
  const all = { type_name: "All lesions", found: sum("found"), total: sum("total") };
  return (
    <Table verticalSpacing={5} style={{ fontVariantNumeric: "tabular-nums" }}>
      <Table.Tbody>
        {[...findings, all].map((row, index) => (
          <Table.Tr key={index} fw={row === all ? 700 : undefined}>
            <Table.Td>{row.type_name}</Table.Td>
            <Table.Td ta="right">
              {row.found} of {row.total}
            </Table.Td>
            <Table.Td ta="right">{percent(row.found / row.total)}</Table.Td>
            <Table.Td w="50%">
              <Progress aria-hidden value={(100 * row.found) / row.total} />
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
