import type { Dismissal } from "@/features/capsule/review/changes";
import { hint } from "@/features/capsule/reader/hint";
import { framesOf, type Range } from "@/features/capsule/review/ranges";
import { rangeOf, type Segment } from "@/features/capsule/reader/study";
import type { Reader } from "@/features/capsule/reader/useReader";

/** Moves to the first of these tiles that is still to be displayed, else past them. */
function advance({ grid, progress, position, study }: Reader, [start, end]: Range): number {
  const missed = grid.tiles.slice(start, end).findIndex((tile) => !progress.hasSeen(tile.frame));
  const next = missed < 0 ? end : start + missed;
  if (missed >= 0 && next === position.cursor) hint("This frame has not been displayed yet.");
  if (next === grid.tiles.length) {
    const hasMore = study.hasFlags && grid.unlisted > 0;
    hint(`That was the last one listed.${hasMore ? " “Show more” goes past the flags." : ""}`);
  }
  position.goToTile(next);
  return next;
}

/** Speaks for the segment's displayed frames, and replaces earlier dismissals of them. */
export function dismissSegment(reader: Reader, segment: Segment, kind: Dismissal["kind"]) {
  const { grid, progress, marks, position, verdicts } = reader;
  const displayed = framesOf(rangeOf(segment)).filter(progress.hasSeen);
  const frames = displayed.filter((frame) => marks[frame] !== "finding" && marks[frame] !== kind);
  if (frames.length > 0) verdicts.dismiss(kind, frames);

  if (grid.places.has(segment)) advance(reader, grid.runAt(position.cursor));
  else if (displayed.length > 0) position.view(segment.end_frame);
  else hint("This frame has not been displayed yet.");
}

/** The frames in view with no verdict are normal, except beside a finding, which they may show. */
export function dismissPage(reader: Reader) {
  const { grid, progress, marks, verdicts } = reader;
  const viewport = reader.viewportRef.current;
  if (!viewport) return;
  const page = viewport.tilesInView();
  const frames = grid.tiles
    .slice(...page)
    .filter((tile) => !marks.slice(...rangeOf(tile.segment)).includes("finding"))
    .map((tile) => tile.frame)
    .filter((frame) => progress.hasSeen(frame) && !marks[frame]);
  if (frames.length > 0) verdicts.dismiss("normal", frames);
  const next = advance(reader, page);
  if (next === page[1]) viewport.scrollToTop(next);
}
