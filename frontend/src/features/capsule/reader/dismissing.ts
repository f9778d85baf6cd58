import type { Dismissal } from "./changes";
import { hint } from "./hint";
import { framesOf, type Range } from "./ranges";
import { rangeOf, type Segment } from "./study";
import type { Room } from "./useRoom";

/** Moves to the first of these tiles that is still to be displayed, else past them. */
function advance({ listing, looking, position, study }: Room, [start, end]: Range): number {
  const missed = listing.tiles.slice(start, end).findIndex((tile) => !looking.hasSeen(tile.frame));
  const next = missed < 0 ? end : start + missed;
  if (missed >= 0 && next === position.cursor) hint("This frame has not been displayed yet.");
  if (next === listing.tiles.length) {
    const hasMore = study.isRanked && listing.unlisted > 0;
    hint(`That was the last one listed.${hasMore ? " “Show more” goes past the flags." : ""}`);
  }
  position.goToTile(next);
  return next;
}

/** Speaks for the segment's displayed frames, and replaces earlier dismissals of them. */
export function dismissSegment(room: Room, segment: Segment, kind: Dismissal["kind"]) {
  const { listing, looking, marks, position, verdicts } = room;
  const displayed = framesOf(rangeOf(segment)).filter(looking.hasSeen);
  const frames = displayed.filter((frame) => marks[frame] !== "finding" && marks[frame] !== kind);
  if (frames.length > 0) verdicts.dismiss(kind, frames);

  const span = listing.spans.get(segment);
  if (span) advance(room, span);
  else if (displayed.length > 0) position.view(segment.end_frame);
  else hint("This frame has not been displayed yet.");
}

/** The frames in view with no verdict are normal, except beside a finding, which they may show. */
export function dismissPage(room: Room) {
  const { listing, looking, marks, verdicts } = room;
  const grid = room.gridRef.current;
  if (!grid) return;
  const page = grid.tilesInView();
  const frames = listing.tiles
    .slice(...page)
    .filter((tile) => !marks.slice(...rangeOf(tile.segment)).includes("finding"))
    .map((tile) => tile.frame)
    .filter((frame) => looking.hasSeen(frame) && !marks[frame]);
  if (frames.length > 0) verdicts.dismiss("normal", frames);
  const next = advance(room, page);
  if (next === page[1]) grid.scrollToTop(next);
}
