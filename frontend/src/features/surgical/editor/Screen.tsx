import { Button, ColorSwatch, Group, Loader, Stack, Text } from "@mantine/core";
import type { Ref } from "react";
import clipClasses from "@/features/surgical/clips/clips.module.css";
import { phaseColor, phaseName } from "@/features/surgical/phases";
import type { Player } from "@/shared/player/usePlayer";
import { useProject } from "@/shared/project";
import { spanAt } from "@/shared/spans";
import classes from "./editor.module.css";
import type { Label } from "./edits/spans";
import { SOURCE_NAMES } from "./edits/wording";

interface Props {
  videoRef: Ref<HTMLVideoElement>;
  player: Player;
  labels: readonly Label[];
}

export function Screen({ videoRef, player, labels }: Props) {
  const { shown, isLoading, hasFailed } = player;
  return (
    <div className={clipClasses.screen}>
      <div className={clipClasses.layer}>
        <video ref={videoRef} aria-label="Operation" muted playsInline onClick={player.toggle} />
        {shown !== null && <Caption label={spanAt(labels, shown)} />}
        {isLoading && !hasFailed && (
          <Group role="status" className={`${clipClasses.notice} ${classes.loading}`} gap="xs">
            <Loader size="xs" />
            Loading the frame…
          </Group>
        )}
        {hasFailed && (
          <Stack role="alert" className={clipClasses.notice} align="center" gap="xs">
            The video could not be loaded.
            <Button variant="default" onClick={player.reload}>
              Try again
            </Button>
          </Stack>
        )}
      </div>
    </div>
  );
}

function Caption({ label }: { label?: Label }) {
  const project = useProject();
  const className = `${clipClasses.offset} ${classes.caption}`;
  if (!label) return <div className={className}>Not labelled</div>;
  return (
    <div className={className}>
      <ColorSwatch size={12} color={phaseColor(project, label.phase_id)} />
      <b>{phaseName(project, label.phase_id)}</b>
      <Text size="xs" c="dimmed">
        {SOURCE_NAMES[label.source]}
      </Text>
    </div>
  );
}
