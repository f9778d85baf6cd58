import type { Footage } from "@/shared/player/footage";
import type { Player } from "@/shared/player/usePlayer";

import { fromHereOn } from "./edits/history";
import { firstUnlabelled, moveBoundary, nearest } from "./edits/spans";
import type { Editing } from "./edits/useEditing";

export type Commands = ReturnType<typeof commandsFor>;

/** What keys and buttons do at the playhead. A command that cannot be given now is undefined. */
export function commandsFor(footage: Footage, player: Player, editing: Editing) {
  const { frames } = footage;
  const { playhead } = player;
  const { runs, boundaries, canEdit } = editing;
  // No frame is labelled unseen.
  const canDraw = canEdit && !player.isLoading && !player.hasFailed;
  const goTo = (frame?: number) => (frame === undefined ? undefined : () => player.stopAt(frame));

  const closest = nearest(boundaries, playhead);
  const move = closest === undefined ? undefined : moveBoundary(runs, frames, closest, playhead);
  const gap = firstUnlabelled(runs, frames);
  const rechecks = editing.to_recheck.map((span) => span.start_frame);
  const isSettled = editing.confirmed && rechecks.length === 0;

  return {
    step: (by: number) => player.stopAt(playhead + by),
    skip: (byS: number) => {
      // At under a frame a second, a skip would otherwise land on the frame that it left.
      const frame = footage.frameAt(footage.timeOf(playhead) + byS + 1e-6);
      player.seek(frame === playhead ? frame + Math.sign(byS) : frame);
    },
    previousBoundary: () => player.stopAt(boundaries.findLast((frame) => frame < playhead) ?? 0),
    nextBoundary: () => player.stopAt(boundaries.find((frame) => frame > playhead) ?? frames),
    nextRecheck: goTo(rechecks.find((frame) => frame > playhead) ?? rechecks[0]),
    showGap: goTo(gap),
    setPhase: canDraw
      ? (phaseId: number) => editing.draw(fromHereOn(editing, playhead, phaseId))
      : undefined,
    pullBoundary: canDraw && move ? () => editing.draw({ spans: [move.span] }) : undefined,
    undo: canEdit ? editing.undo : undefined,
    confirm: canDraw && gap === undefined && !isSettled ? editing.confirm : undefined,
  };
}
