import type { LineChartSeries } from "@mantine/charts";
import { getThemeColor, Group, useMantineTheme } from "@mantine/core";

/** Shows each line's dashes. The charts' own legend has only its colour. */
export function LineLegend({ series }: { series: LineChartSeries[] }) {
  const theme = useMantineTheme();
  return (
    <Group justify="end" gap="4px 16px" fz="sm" pb="sm">
      {series.map(({ name, label, color, strokeDasharray }) => (
        <Group key={name} gap={6} wrap="nowrap">
          <svg width={26} height={4} aria-hidden>
            <path
              d="M0 2h26"
              stroke={getThemeColor(color, theme)}
              strokeWidth={2}
              strokeDasharray={strokeDasharray}
            />
          </svg>
          {label ?? name}
        </Group>
      ))}
    </Group>
  );
}
