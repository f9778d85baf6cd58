import { SimpleGrid, Text } from "@mantine/core";

import { figureOf, type Measure } from "./measures";

export function Figures({ measures }: { measures: Measure[] }) {
  return (
    <SimpleGrid cols={measures.length}>
      {measures.map((measure) => (
        <div key={measure.name}>
          <Text size="sm">{measure.name}</Text>
          <Text fz={26} fw={600} lh={1.2} c={measure.value === null ? "dimmed" : "bright"}>
            {figureOf(measure)}
          </Text>
          <Text size="xs" c="dimmed">
            {measure.meaning}
          </Text>
        </div>
      ))}
    </SimpleGrid>
  );
}
