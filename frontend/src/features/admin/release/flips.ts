import type { Schemas } from "@/api/client";
import type { FrameRange } from "@/shared/spans";

type Region = Schemas["MaskedRegion"];

export type Cover = "blanked" | "partly blanked" | "shown";

/** `blanks` neither overlap nor touch. */
export function coverOf(blanks: FrameRange[], { start_frame, end_frame }: FrameRange): Cover {
  const met = blanks.filter((each) => each.start_frame < end_frame && start_frame < each.end_frame);
  if (!met[0]) return "shown";
  const isWhole = met[0].start_frame <= start_frame && end_frame <= met[0].end_frame;
  return isWhole ? "blanked" : "partly blanked";
}

/** Neighbouring tiles share the frames between their pictures, which stay blanked for either. */
export function flipped(blanks: FrameRange[], tile: FrameRange, tiles: FrameRange[]): FrameRange[] {
  if (coverOf(blanks, tile) !== "blanked") return merged([...blanks, tile]);
  const rest = blanks.flatMap(({ start_frame, end_frame }) => [
    { start_frame, end_frame: Math.min(end_frame, tile.start_frame) },
    { start_frame: Math.max(start_frame, tile.end_frame), end_frame },
  ]);
  const others = tiles.filter((each) => each !== tile && coverOf(blanks, each) === "blanked");
  return merged([...rest, ...others]);
}

function merged(ranges: FrameRange[]): FrameRange[] {
  const result: FrameRange[] = [];
  for (const { start_frame, end_frame } of ranges.toSorted(
    (a, b) => a.start_frame - b.start_frame,
  )) {
    const last = result.at(-1);
    if (end_frame <= start_frame) continue;
    if (last && start_frame <= last.end_frame) last.end_frame = Math.max(last.end_frame, end_frame);
    else result.push({ start_frame, end_frame });
  }
  return result;
}

const edgesOf = ({ left, top, right, bottom }: Region) => [left, top, right, bottom].join();

export const hasRegion = (regions: Region[], region: Region) =>
  regions.map(edgesOf).includes(edgesOf(region));

export const flippedRegion = (regions: Region[], region: Region) =>
  hasRegion(regions, region)
    ? regions.filter((each) => edgesOf(each) !== edgesOf(region))
    : [...regions, region];
