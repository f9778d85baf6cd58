import { clamp, useLocalStorage } from "@mantine/hooks";
import { useMemo, useState } from "react";
import type { Review } from "./changes";
import type { Range } from "./ranges";
import { isInRegion, type Region, regionsOf, type Segment, segmentAt, type Study } from "./study";
import { type Tile, tilesOf } from "./tiles";

const MORE_SEGMENTS = 20;
const LONGEST_SEGMENT = 64;

function toggled<Item>(items: ReadonlySet<Item>, item: Item): Set<Item> {
  const result = new Set(items);
  if (!result.delete(item)) result.add(item);
  return result;
}

export type Listing = ReturnType<typeof useListing>;

/** Which frames the grid holds, in which order. */
export function useListing(study: Study, { landmarks, place }: Review) {
  const [topK, setTopK] = useLocalStorage({
    key: "endoloop.frames-per-segment",
    defaultValue: 3,
    getInitialValueInEffect: false,
  });
  const [isFolding, setIsFolding] = useState(true);
  const [unfolded, setUnfolded] = useState<ReadonlySet<number>>(new Set());
  const [opened, setOpened] = useState<ReadonlySet<Segment>>(new Set());
  const [regionId, setRegionId] = useState<Region["id"]>();
  // How far down the order unflagged segments are listed: at first, as far as reading had got.
  const [depth, setDepth] = useState(() => {
    if (!study.isRanked) return Infinity;
    return place?.view === "grid" ? study.order.indexOf(segmentAt(study, place.frame)) + 1 : 0;
  });

  const { gastric, duodenal, caecal } = landmarks;
  const regions = useMemo(() => {
    const flagged = study.order.filter((segment) => segment.flagged);
    return regionsOf({ gastric, duodenal, caecal }, study.frames).map((region) => ({
      ...region,
      flags: flagged.filter((segment) => isInRegion(segment, region)).length,
    }));
  }, [study, gastric, duodenal, caecal]);
  const region = regions.find(({ id }) => id === regionId);

  const { tiles, spans, unlistedRanks } = useMemo(() => {
    const list = {
      tiles: [] as Tile[],
      spans: new Map<Segment, Range>(),
      unlistedRanks: [] as number[],
    };
    for (const [index, segment] of study.order.entries()) {
      const isInside = isInRegion(segment, region);
      if (opened.has(segment) || (isInside && (segment.flagged || index < depth))) {
        const start = list.tiles.length;
        const layout = { topK, isFolding, unfolded, opened };
        const end = list.tiles.push(...tilesOf(study, segment, index + 1, layout));
        list.spans.set(segment, [start, end]);
      } else if (isInside) list.unlistedRanks.push(index + 1);
    }
    return list;
  }, [study, region, depth, topK, isFolding, unfolded, opened]);

  /** Of the tile that shows the frame or stands in for it, else of its segment's first. */
  function indexOf(frame: number): number | undefined {
    const span = spans.get(segmentAt(study, frame));
    if (!span) return undefined;
    const holds = (tile: Tile) => tile.frame === frame || tile.folded.includes(frame);
    return span[0] + Math.max(tiles.slice(...span).findIndex(holds), 0);
  }

  return {
    tiles,
    /** Where each listed segment's tiles lie. */
    spans,
    indexOf,
    topK,
    isFolding,
    regions,
    region,
    unlisted: unlistedRanks.length,
    changeTopK: (step: number) => setTopK(clamp(topK + step, 1, LONGEST_SEGMENT)),
    toggleFolding: () => setIsFolding(!isFolding),
    toggleUnfolded: (frame: number) => setUnfolded(toggled(unfolded, frame)),
    toggleOpened: (segment: Segment) => setOpened(toggled(opened, segment)),
    open: (segment: Segment) => setOpened(new Set(opened).add(segment)),
    chooseRegion(id: Region["id"] | undefined) {
      setRegionId(id);
      setOpened(new Set());
    },
    /** Returns the first of the segments that it adds. */
    showMore(count = MORE_SEGMENTS): Segment | undefined {
      const ranks = unlistedRanks.slice(0, count);
      setDepth(ranks.at(-1) ?? depth);
      return study.order[(ranks[0] ?? 0) - 1];
    },
  };
}
