import type { Segment, Study, Tile } from "@/features/capsule/reader/study";
import { rangeOf } from "@/features/capsule/reader/study";
import { framesOf } from "@/features/capsule/review/ranges";

/** The physician's departures from the reading order. */
export interface Layout {
  /** How many of a segment's likeliest frames follow each other at its first place. */
  together: number;
  isFolding: boolean;
  /** Frames whose near-duplicates are spread out. */
  unfolded: ReadonlySet<number>;
  /** Segments shown with every frame, wherever they are in the order. */
  opened: ReadonlySet<Segment>;
}

/** How far down the reading order one must go to have met every flag. With no model, all of it. */
export function depthOfFlags({ hasFlags, tiles }: Study): number {
  return hasFlags
    ? tiles.findLastIndex((tile) => tile.segment.flagged && !tile.look) + 1
    : tiles.length;
}

/** The grid's tiles, for those of the reading order that are listed. */
export function layOut(
  study: Study,
  listed: (tile: Tile, place: number) => boolean,
  layout: Layout,
) {
  const alone = (frame: number, tile: Tile): Tile => ({ ...tile, frame, folded: [] });
  const spread = (tile: Tile) =>
    layout.isFolding && !layout.unfolded.has(tile.frame)
      ? tile
      : [tile.frame, ...tile.folded].map((frame) => alone(frame, tile));

  return study.tiles.flatMap((tile, place) => {
    const { segment, look } = tile;
    if (layout.opened.has(segment)) {
      return look ? [] : framesOf(rangeOf(segment)).map((frame) => alone(frame, tile));
    }
    if (!listed(tile, place)) return [];
    if (look) return look < layout.together ? [] : spread(tile);
    return study.tilesOf.get(segment)!.slice(0, layout.together).flatMap(spread);
  });
}
