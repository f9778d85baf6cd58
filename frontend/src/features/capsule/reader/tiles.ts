import { placeOf } from "@/shared/spans";
import { framesOf } from "./ranges";
import { rangeOf, type Segment, type Study } from "./study";

export interface Tile {
  frame: number;
  segment: Segment;
  /** The segment's place in the reading order, from 1. */
  rank: number;
  /** Near-duplicates that this frame stands in for. They are not displayed. */
  folded: number[];
}

interface Layout {
  topK: number;
  isFolding: boolean;
  /** Frames whose near-duplicates are spread out. */
  unfolded: ReadonlySet<number>;
  /** Segments shown with every frame. */
  opened: ReadonlySet<Segment>;
}

export function tilesOf(study: Study, segment: Segment, rank: number, layout: Layout): Tile[] {
  const alone = (frame: number): Tile => ({ frame, segment, rank, folded: [] });
  if (layout.opened.has(segment)) return framesOf(rangeOf(segment)).map(alone);
  const frames = segment.ranked_frames.slice(0, study.isRanked ? layout.topK : undefined);
  if (!layout.isFolding) return frames.map(alone);

  const byRun = new Map<number, Tile>();
  for (const frame of frames) {
    const run = placeOf(study.reading.look_alike_starts, frame, (start) => start);
    const likeliest = byRun.get(run);
    if (likeliest) likeliest.folded.push(frame);
    else byRun.set(run, alone(frame));
  }
  return [...byRun.values()].flatMap((tile) =>
    layout.unfolded.has(tile.frame) ? [tile.frame, ...tile.folded].map(alone) : tile,
  );
}
