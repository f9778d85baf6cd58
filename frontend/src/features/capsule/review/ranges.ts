import { placeOf } from "@/shared/spans";

/** Frames from the first up to, but without, the second. */
export type Range = [number, number];

/** The same frames as the fewest ranges, in time order. */
export function merged(ranges: readonly Range[]): Range[] {
  const result: Range[] = [];
  for (const [start, end] of ranges.toSorted(([first], [second]) => first - second)) {
    const last = result.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else result.push([start, end]);
  }
  return result;
}

export const rangesOf = (frames: Iterable<number>) =>
  merged(Array.from(frames, (frame): Range => [frame, frame + 1]));

export const framesOf = ([start, end]: Range) =>
  Array.from({ length: end - start }, (_, offset) => start + offset);

export const countFrames = (ranges: readonly Range[]) =>
  ranges.reduce((sum, [start, end]) => sum + end - start, 0);

/** `ranges` are merged. */
export const covers = (ranges: readonly Range[], frame: number) =>
  frame < (ranges[placeOf(ranges, frame, ([start]) => start)]?.[1] ?? 0);
