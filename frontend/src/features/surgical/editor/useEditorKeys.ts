import type { Schemas } from "@/api/client";
import type { KeyList } from "@/shared/keys/KeyHelp";
import { useKeys } from "@/shared/keys/useKeys";
import { phaseKeys } from "@/features/surgical/phases";
import type { Player } from "@/shared/player/usePlayer";
import { useProject } from "@/shared/project";
import type { Commands } from "./commands";
import type { Zoom } from "./tracks/useZoom";

/** Any letter or digit but Z may be a phase's key, so the editor's own keys are none of them. */
export const editorKeys = (project: Schemas["Project"]): KeyList => ({
  "From here to the next boundary": phaseKeys(project),
  Correcting: [
    ["/", "Move the nearest boundary to this frame"],
    ["Z", "Undo"],
    ["!", "Next label to recheck"],
  ],
  Moving: [
    ["Space", "Play or pause"],
    [", .", "Slower, faster"],
    ["← →", "One frame"],
    ["Shift ← →", "One second"],
    ["PgUp PgDn", "Thirty seconds"],
    ["Home End", "First frame, last frame"],
    ["↑ ↓", "Previous boundary, next boundary"],
  ],
  Zooming: [
    ["+ -", "In and out, as the wheel does"],
    ["Shift ↑ ↓", "Pan, as the wheel does with Shift"],
    ["*", "Show the whole operation"],
  ],
});

export function useEditorKeys(commands: Commands, player: Player, zoom: Zoom): void {
  const { phases } = useProject();
  useKeys({
    ...Object.fromEntries(phases.map(({ id, key }) => [key, () => commands.setPhase?.(id)])),
    " ": player.toggle,
    ",": player.slower,
    ".": player.faster,
    "/": () => commands.pullBoundary?.(),
    "!": commands.nextRecheck,
    "*": zoom.fit,
    z: commands.undo,
    home: () => player.stopAt(0),
    end: () => player.stopAt(Infinity),
  });
  useKeys(
    {
      arrowleft: () => commands.step(-1),
      arrowright: () => commands.step(1),
      "shift+arrowleft": () => commands.skip(-1),
      "shift+arrowright": () => commands.skip(1),
      pageup: () => commands.skip(-30),
      pagedown: () => commands.skip(30),
      arrowup: commands.previousBoundary,
      arrowdown: commands.nextBoundary,
      "shift+arrowup": () => zoom.pan(-0.25),
      "shift+arrowdown": () => zoom.pan(0.25),
      "+": zoom.closer,
      "=": zoom.closer,
      "-": zoom.further,
    },
    { repeats: true },
  );
}
