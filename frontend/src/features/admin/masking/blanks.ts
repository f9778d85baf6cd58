import type { Schemas } from "@/api/client";
import { isBetween } from "@/shared/forms/numbers";
import { holds } from "@/shared/spans";

export type Blank = Schemas["Blank"];

/** It runs up to the next blank or the end, until it is ended sooner. */
export function startedAt(blanks: Blank[], frame: number, frames: number): Blank[] {
  const place = blanks.findIndex((blank) => holds(blank, frame));
  if (place >= 0) return blanks.with(place, { ...blanks[place]!, start_frame: frame });
  const later = blanks.map((blank) => blank.start_frame).filter((start) => start > frame);
  return added(blanks, { start_frame: frame, end_frame: Math.min(frames, ...later) });
}

/** Outside any blank, it makes one from the blank before or from the start. */
export function endedAt(blanks: Blank[], frame: number): Blank[] {
  const place = blanks.findIndex((blank) => holds(blank, frame));
  if (place >= 0) return blanks.with(place, { ...blanks[place]!, end_frame: frame + 1 });
  const earlier = blanks.map((blank) => blank.end_frame).filter((end) => end <= frame);
  return added(blanks, { start_frame: Math.max(0, ...earlier), end_frame: frame + 1 });
}

const added = (blanks: Blank[], blank: Blank) =>
  [...blanks, blank].toSorted((a, b) => a.start_frame - b.start_frame);

/** What is wrong with its first and its last frame, as they are typed. */
export function faultsOf({ start_frame, end_frame }: Blank, frames: number) {
  const isFrame = isBetween(0, frames - 1, `From 0 to ${frames - 1}.`);
  const first = isFrame(start_frame);
  const order = !first && end_frame <= start_frame ? "Before the first frame." : null;
  return { first, last: isFrame(end_frame - 1) ?? order };
}

export const isPossible = (blank: Blank, frames: number) =>
  !Object.values(faultsOf(blank, frames)).some(Boolean);
