import { Group, Text } from "@mantine/core";
import { memo } from "react";
import classes from "./tracks.module.css";

const LEGEND = {
  confirmed: "Confirmed",
  edited: "Drawn or imported",
  spread: "Spread",
  predicted: "Predicted",
};

export const Legend = memo(function Legend() {
  return (
    <Group gap="sm" wrap="nowrap" justify="end" flex="none">
      {Object.entries(LEGEND).map(([source, name]) => (
        <Group key={source} gap={5} wrap="nowrap">
          <div className={classes.swatch}>
            <div className={classes.span} data-source={source} />
          </div>
          <Text size="xs" c="dimmed">
            {name}
          </Text>
        </Group>
      ))}
    </Group>
  );
});
