import { ActionIcon, Button, Group, Stack } from "@mantine/core";
import { IconPlus, IconX } from "@tabler/icons-react";

import type { Schemas } from "@/api/client";

import { useCholec80Phases } from "./api";
import { PhaseFields, PhaseHeadings } from "./PhaseFields";
import { freeKey } from "./phaseOptions";

interface Props {
  value: Schemas["NewPhase-Input"][];
  onChange: (phases: Schemas["NewPhase-Input"][]) => void;
}

export function PhasesInput({ value: phases, onChange }: Props) {
  const cholec80 = useCholec80Phases().data;
  const key = freeKey(phases);
  return (
    <Stack gap="xs">
      {phases.length > 0 && <PhaseHeadings />}
      {phases.map((phase, index) => (
        <PhaseFields
          key={index}
          number={index + 1}
          phase={phase}
          onChange={(changed) => onChange(phases.with(index, changed))}
          action={
            <ActionIcon
              aria-label={`Remove phase ${index + 1}`}
              variant="subtle"
              color="gray"
              size="input-sm"
              onClick={() => onChange(phases.toSpliced(index, 1))}
            >
              <IconX size={16} />
            </ActionIcon>
          }
        />
      ))}
      <Group gap="xs">
        {key && (
          <Button
            variant="default"
            leftSection={<IconPlus size={16} />}
            onClick={() => onChange([...phases, { key, name: "", definition: "" }])}
          >
            Add a phase
          </Button>
        )}
        {cholec80 && phases.every((phase) => !phase.name) && (
          <Button variant="light" onClick={() => onChange(cholec80)}>
            Use Cholec80’s seven phases
          </Button>
        )}
      </Group>
    </Stack>
  );
}
