import { Button, CloseButton, Group, Kbd, Text, UnstyledButton } from "@mantine/core";
import { useState } from "react";

import type { Schemas } from "@/api/client";
import { stillUrl } from "@/api/media";
import { phaseColor, phaseOf } from "@/features/surgical/phases";
import { clock } from "@/shared/format";
import { useProject } from "@/shared/project";
import { useVideoNames } from "@/shared/videos/search";

import { useAddExample, useRemoveExample } from "./api";
import classes from "./guide.module.css";

export interface OnScreen {
  videoId: number;
  frame?: number;
}

interface Props extends OnScreen {
  phase: Schemas["Phase"];
  examples: Schemas["Example"][];
  curates: boolean;
}

export function GuideEntry({ phase, examples, curates, videoId, frame }: Props) {
  const project = useProject();
  const adding = useAddExample(videoId);
  const parent = phaseOf(project, phase.parent_phase_id);
  return (
    <section
      aria-label={phase.name}
      className={classes.entry}
      style={{ borderColor: phaseColor(project, phase.id) }}
    >
      <div>
        <Group gap={6} wrap="nowrap">
          {phase.key && <Kbd size="xs">{phase.key.toUpperCase()}</Kbd>}
          <Text fw={600}>{phase.name}</Text>
        </Group>
        {parent && (
          <Text size="xs" c="dimmed">
            In {parent.name}
          </Text>
        )}
        <Text size="sm" c={phase.definition ? undefined : "dimmed"} className={classes.definition}>
          {phase.definition || "Not defined yet."}
        </Text>
      </div>
      <Group gap="xs" align="start">
        {examples.map((example) => (
          <Example key={example.id} example={example} name={phase.name} curates={curates} />
        ))}
        {curates && frame !== undefined && (
          <Button
            variant="subtle"
            size="compact-sm"
            ml="auto"
            onClick={() => adding.mutate({ phase_id: phase.id, frame })}
          >
            Add the frame on screen
          </Button>
        )}
      </Group>
    </section>
  );
}

function Example(props: { example: Schemas["Example"]; name: string; curates: boolean }) {
  const { example, name, curates } = props;
  const [isLarge, setIsLarge] = useState(false);
  const removal = useRemoveExample();
  const place = `${useVideoNames([example.video_id])}, ${clock(example.time_s)}`;
  return (
    <figure className={classes.example} data-large={isLarge || undefined}>
      <UnstyledButton aria-expanded={isLarge} onClick={() => setIsLarge(!isLarge)}>
        <img src={stillUrl(example, example.sample)} alt={`Example of ${name}`} loading="lazy" />
      </UnstyledButton>
      <Group component="figcaption" gap={4} wrap="nowrap" justify="space-between">
        <Text size="xs" c="dimmed" truncate>
          {place}
        </Text>
        {curates && (
          <CloseButton
            size="sm"
            aria-label={`Remove the example from ${place}`}
            onClick={() => removal.mutate(example.id)}
          />
        )}
      </Group>
    </figure>
  );
}
