import { ChartTooltip, LineChart } from "@mantine/charts";

import { percent } from "@/shared/format";

import { LineLegend } from "./LineLegend";
import { rate } from "./measures";
import type { Point } from "./points";

const LINES = [
  { color: "teal.4" },
  { color: "orange.4", strokeDasharray: "6 4" },
  { color: "gray.6", strokeDasharray: "2 4" },
];

/** A line for each measure, along an axis of rounds or of effort. */
export function Curve({ points, axis }: { points: Point[]; axis: string }) {
  const number = (x: number) => x.toLocaleString("en", { maximumFractionDigits: 1 });
  const series = (points[0]?.measures ?? []).map(({ name }, index) => ({ name, ...LINES[index] }));
  return (
    <LineChart
      role="figure"
      aria-label={axis}
      h={300}
      dataKey="x"
      data={points.map(({ x, measures }) => ({
        x,
        ...Object.fromEntries(measures.map(({ name, value }) => [name, value])),
      }))}
      series={series}
      curveType="linear"
      xAxisLabel={axis}
      xAxisProps={{
        type: "number",
        domain: ["dataMin", "dataMax"],
        ticks: points.map(({ x }) => x),
        tickFormatter: number,
        padding: { left: 24, right: 24 },
      }}
      yAxisProps={{ domain: [0, 1] }}
      tooltipProps={{
        content: ({ label, payload }) => (
          <ChartTooltip
            label={`Round ${points.find(({ x }) => x === label)?.round}`}
            payload={payload}
            series={series}
            valueFormatter={rate}
          />
        ),
      }}
      valueFormatter={percent}
      withLegend
      legendProps={{ content: <LineLegend series={series} /> }}
    />
  );
}
