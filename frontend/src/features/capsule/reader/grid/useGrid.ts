import { clamp, useLocalStorage } from "@mantine/hooks";
import { useMemo, useState } from "react";

import {
  isInRegion,
  type Region,
  regionsOf,
  segmentAt,
  showsFrame,
} from "@/features/capsule/reader/study";
import type { Segment, Study, Tile } from "@/features/capsule/reader/study";
import type { Review } from "@/features/capsule/review/changes";
import { covers, type Range } from "@/features/capsule/review/ranges";

import { depthOfFlags, layOut } from "./tiles";

const MORE_FRAMES = 40;
const LONGEST_SEGMENT = 64;

function toggled<Item>(items: ReadonlySet<Item>, item: Item): Set<Item> {
  const result = new Set(items);
  if (!result.delete(item)) result.add(item);
  return result;
}

/** As far as reading had got. A frame reached by opening its segment may be far down the order. */
function depthResumed(study: Study, { place, seen }: Review): number {
  if (place?.view !== "grid") return 0;
  const own = study.tiles.findIndex((tile) => showsFrame(tile, place.frame));
  if (covers(seen, study.tiles[own - 1]?.frame ?? -1)) return own + 1;
  return study.tiles.findIndex(({ segment }) => segment === study.tiles[own]?.segment) + 1;
}

export type GridState = ReturnType<typeof useGrid>;

/** Which frames the grid holds: by default, the start of the reading order. */
export function useGrid(study: Study, review: Review) {
  const [together, setTogether] = useLocalStorage({
    key: "endoloop.frames-at-a-time",
    defaultValue: 1,
    getInitialValueInEffect: false,
  });
  const [isFolding, setIsFolding] = useState(true);
  const [unfolded, setUnfolded] = useState<ReadonlySet<number>>(new Set());
  const [opened, setOpened] = useState<ReadonlySet<Segment>>(new Set());
  const [regionId, setRegionId] = useState<Region["id"]>();
  const [depth, setDepth] = useState(() =>
    Math.max(depthOfFlags(study), depthResumed(study, review)),
  );

  const { gastric, duodenal, caecal } = review.landmarks;
  const regions = useMemo(() => {
    const flagged = study.reading.segments.filter((segment) => segment.flagged);
    return regionsOf({ gastric, duodenal, caecal }, study.frames).map((region) => ({
      ...region,
      flags: flagged.filter((segment) => isInRegion(segment, region)).length,
    }));
  }, [study, gastric, duodenal, caecal]);
  const region = regions.find(({ id }) => id === regionId);

  const { tiles, places } = useMemo(() => {
    const tiles = layOut(
      study,
      (tile, place) => place < depth && isInRegion(tile.segment, region),
      {
        together,
        isFolding,
        unfolded,
        opened,
      },
    );
    const places = new Map<Segment, number[]>();
    for (const [place, { segment }] of tiles.entries()) {
      if (!places.get(segment)?.push(place)) places.set(segment, [place]);
    }
    return { tiles, places };
  }, [study, region, depth, together, isFolding, unfolded, opened]);

  const unlisted = useMemo(() => {
    const isBroughtForward = ({ segment, look }: Tile) =>
      places.has(segment) && (opened.has(segment) || look < together);
    const rest = study.tiles.slice(depth);
    return rest.filter((tile) => isInRegion(tile.segment, region) && !isBroughtForward(tile));
  }, [study, region, depth, together, opened, places]);

  return {
    tiles,
    /** Where each listed segment's tiles lie. */
    places,
    /** Of the tile that shows the frame or stands in for it, else of its segment's first. */
    indexOf(frame: number): number | undefined {
      const own = places.get(segmentAt(study, frame));
      return own?.find((place) => showsFrame(tiles[place]!, frame)) ?? own?.[0];
    },
    /** This tile and its neighbours of the same segment. */
    runAt(index: number): Range {
      const own = (tiles[index] && places.get(tiles[index].segment)) ?? [];
      const run = own.filter((place, nth) => place - nth === index - own.indexOf(index));
      return [run[0] ?? index, (run.at(-1) ?? index) + 1];
    },
    together,
    regions,
    region,
    unlisted: unlisted.length,
    changeTogether: (step: number) => setTogether(clamp(together + step, 1, LONGEST_SEGMENT)),
    toggleFolding: () => setIsFolding(!isFolding),
    toggleUnfolded: (frame: number) => setUnfolded(toggled(unfolded, frame)),
    toggleOpened: (segment: Segment) => setOpened(toggled(opened, segment)),
    open: (segment: Segment) => setOpened(new Set(opened).add(segment)),
    chooseRegion(id: Region["id"] | undefined) {
      setRegionId(id);
      setOpened(new Set());
    },
    /** Returns the first of the frames that it adds. */
    showMore(count = MORE_FRAMES): number | undefined {
      const last = unlisted.slice(0, count).at(-1);
      if (last) setDepth(study.tiles.indexOf(last) + 1);
      return unlisted[0]?.frame;
    },
  };
}
