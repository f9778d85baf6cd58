/** Frame ranges are half-open, and lists of them are ascending and never overlap. */
import { clamp } from "@mantine/hooks";
import type { Schemas } from "@/api/client";
import { type FrameRange, spanAt } from "@/shared/spans";

export type Span = Schemas["Span"];
export type Label = Schemas["LabelledSpan"];

/** The parts of `spans` that lie in `range`. */
export function within<Kind extends Span>(spans: readonly Kind[], range: FrameRange): Kind[] {
  return spans
    .filter((span) => span.start_frame < range.end_frame && range.start_frame < span.end_frame)
    .map((span) => ({
      ...span,
      start_frame: Math.max(span.start_frame, range.start_frame),
      end_frame: Math.min(span.end_frame, range.end_frame),
    }));
}

/** With `painted` in place of all that lay in `range`. */
export const paint = <Kind extends Span>(spans: Kind[], painted: Kind[], range: FrameRange) => [
  ...within(spans, { start_frame: 0, end_frame: range.start_frame }),
  ...painted,
  ...within(spans, { start_frame: range.end_frame, end_frame: Infinity }),
];

/** Unbroken stretches of one phase, whatever their sources. */
export function runsOf(spans: readonly Span[]): Span[] {
  const runs: Span[] = [];
  for (const { start_frame, end_frame, phase_id } of spans) {
    const last = runs.at(-1);
    if (last?.end_frame === start_frame && last.phase_id === phase_id) last.end_frame = end_frame;
    else runs.push({ start_frame, end_frame, phase_id });
  }
  return runs;
}

/** The frames at which the phase changes, or labels start or stop. */
export function boundariesOf(runs: readonly Span[], frames: number): number[] {
  const edges = new Set(runs.flatMap((run) => [run.start_frame, run.end_frame]));
  return [...edges].filter((frame) => 0 < frame && frame < frames);
}

export function firstUnlabelled(runs: readonly Span[], frames: number): number | undefined {
  const ends = [0, ...runs.map((run) => run.end_frame)];
  return ends.find((end, place) => end < (runs[place]?.start_frame ?? frames));
}

export interface Move {
  /** Where the boundary ends up. */
  frame: number;
  span: Span;
}

/** One side grows, at most until it has swallowed the other. A gap cannot grow. */
export function moveBoundary(
  runs: readonly Span[],
  frames: number,
  from: number,
  to: number,
): Move | undefined {
  const stops = boundariesOf(runs, frames);
  const earliest = stops.findLast((stop) => stop < from) ?? 0;
  const latest = stops.find((stop) => stop > from) ?? frames;
  const frame = clamp(to, earliest, latest);
  const growing = spanAt(runs, frame < from ? from : from - 1);
  if (!growing || frame === from) return undefined;
  const [start_frame, end_frame] = frame < from ? [frame, from] : [from, frame];
  return { frame, span: { start_frame, end_frame, phase_id: growing.phase_id } };
}

export function nearest(frames: readonly number[], to: number): number | undefined {
  return frames.toSorted((a, b) => Math.abs(a - to) - Math.abs(b - to))[0];
}
