import { LineChart, type LineChartSeries } from "@mantine/charts";
import { ReferenceDot } from "recharts";

import type { Schemas } from "@/api/client";
import { percent } from "@/shared/format";
import { Section } from "@/shared/ui/Page";
import { LineLegend } from "@/shared/rounds/LineLegend";

const SHARE_AXIS = { domain: [0, 1], ticks: [0, 0.25, 0.5, 0.75, 1] };
const MODEL = { label: "Model", color: "teal.4" };
const CHANCE = { color: "gray.6", strokeDasharray: "4 4" };

const chartOf = (series: LineChartSeries[]) =>
  ({
    role: "figure",
    h: 300,
    curveType: "linear",
    valueFormatter: percent,
    series,
    withLegend: true,
    legendProps: { content: <LineLegend series={series} /> },
  }) as const;

export function RocChart({ metrics }: { metrics: Schemas["CapsuleMetrics"] }) {
  const { roc, sensitivity, specificity } = metrics;
  return (
    <Section
      title="ROC"
      description="Segments flagged, at every threshold. The dot is the sensitivity and specificity above."
    >
      <LineChart
        {...chartOf([
          { name: "sensitivity", ...MODEL },
          { name: "false_positive_rate", label: "Chance", ...CHANCE },
        ])}
        data={roc}
        dataKey="false_positive_rate"

        xAxisLabel="Normal flagged (1 − specificity)"
        yAxisLabel="Abnormal flagged (sensitivity)"
        xAxisProps={{ type: "number", tickFormatter: percent, ...SHARE_AXIS }}
        yAxisProps={SHARE_AXIS}
        withDots={false}
        withTooltip={false}
      >
        {sensitivity !== null && specificity !== null && (
          <ReferenceDot
            x={1 - specificity}
            y={sensitivity}
            r={5}
            fill="var(--mantine-color-orange-4)"
            stroke="white"
          />
        )}
      </LineChart>
    </Section>
  );
}

export function CoverageChart({ coverage }: { coverage: Schemas["Coverage"][] }) {
  return (
    <Section title="Coverage" description="Abnormal segments whose first k frames show the lesion.">
      <LineChart
        {...chartOf([
          { name: "model", ...MODEL },
          { name: "random", label: "Random frames", ...CHANCE },
        ])}
        data={coverage}
        dataKey="k"

        xAxisLabel="Frames shown from each segment (k)"
        xAxisProps={{ padding: { left: 12, right: 12 } }}
        yAxisProps={SHARE_AXIS}
      />
    </Section>
  );
}
