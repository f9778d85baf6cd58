/** Frame ranges are half-open, and lists of them are ascending and never overlap. */
import { clamp } from "@mantine/hooks";
import type { Schemas } from "@/api/client";
import { spanAt } from "@/shared/spans";

export type Span = Schemas["Span"];
export type Label = Schemas["LabelledSpan"];

/** What is left of `spans` outside `hole`. */
export function cutOut<Kind extends Span>(spans: readonly Kind[], hole: Span): Kind[] {
  return spans
    .flatMap((span) => [
      { ...span, end_frame: Math.min(span.end_frame, hole.start_frame) },
      { ...span, start_frame: Math.max(span.start_frame, hole.end_frame) },
    ])
    .filter((span) => span.start_frame < span.end_frame);
}

export function paint(labels: readonly Label[], label: Label): Label[] {
  return [...cutOut(labels, label), label].toSorted((a, b) => a.start_frame - b.start_frame);
}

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

export function fromHereOn(runs: readonly Span[], frames: number, frame: number, phaseId: number) {
  const next = boundariesOf(runs, frames).find((boundary) => boundary > frame);
  return { start_frame: frame, end_frame: next ?? frames, phase_id: phaseId };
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
