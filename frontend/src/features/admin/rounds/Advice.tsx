import { Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { useProject } from "@/shared/project";

import { adviceOn } from "./verdict";

export function Advice({ comparison }: { comparison: Schemas["Comparison"] }) {
  const { headline, detail } = adviceOn(comparison, useProject().kind);
  return (
    <Text size="sm">
      <Text span inherit fw={600} c="bright">
        More rounds? {headline}.
      </Text>{" "}
      {detail}
    </Text>
  );
}
