import { ColorSwatch, Group } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { Name } from "@/shared/ui/Name";
import { phaseColor } from "@/features/surgical/phases";
import { useProject } from "@/shared/project";

import classes from "./rounds.module.css";

/** The key stands for its phase where the name has no room, as colours repeat. */
export function PhaseKey({ phase }: { phase: Schemas["Phase"] }) {
  return (
    <ColorSwatch size={18} radius="sm" color={phaseColor(useProject(), phase.id)} flex="none">
      <span className={classes.key}>{phase.key}</span>
    </ColorSwatch>
  );
}

export function PhaseName({ phase }: { phase: Schemas["Phase"] }) {
  return (
    <Group gap={6} wrap="nowrap">
      <PhaseKey phase={phase} />
      <Name maw={280}>{phase.name}</Name>
    </Group>
  );
}
