import { clamp, useLocalStorage } from "@mantine/hooks";
import { FASTEST } from "@/shared/player/videoElement";
import { useProject } from "@/shared/project";
import { useUser } from "@/shared/session";

const CLIP_WATCH_S = 3;

/** The power of two at which a clip lasts about three seconds. */
function defaultSpeed(clipSeconds: number): number {
  return playable(2 ** Math.round(Math.log2(clipSeconds / CLIP_WATCH_S)));
}

function playable(speed: number): number {
  return clamp(speed, 1, FASTEST);
}

export function useSpeed() {
  const project = useProject();
  const userId = useUser().id;
  const [speed, setSpeed] = useLocalStorage({
    key: `endoloop.speed.${userId}.${project.id}`,
    defaultValue: defaultSpeed((project.clip_length - 1) / (project.sample_rate ?? 1)),
    getInitialValueInEffect: false,
  });
  return {
    speed,
    slower: () => setSpeed(playable(speed / 2)),
    faster: () => setSpeed(playable(speed * 2)),
  };
}
