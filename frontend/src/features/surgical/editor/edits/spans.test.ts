import { expect, test } from "vitest";

import { firstUnlabelled, type Label, moveBoundary, paint, runsOf } from "./spans";

const span = (start_frame: number, end_frame: number, phase_id: number) => ({
  start_frame,
  end_frame,
  phase_id,
});
const drawn = (...range: Parameters<typeof span>): Label => ({
  ...span(...range),
  source: "edited",
});

const FRAMES = 100;
const RUNS = [span(10, 40, 1), span(40, 70, 2), span(70, 90, 3)];

test("painting splits what lies under it, and like neighbours are one run", () => {
  const painted = paint([drawn(0, 100, 1)], [drawn(20, 30, 2)], drawn(20, 30, 2));
  expect(painted).toEqual([drawn(0, 20, 1), drawn(20, 30, 2), drawn(30, 100, 1)]);
  expect(runsOf(paint(painted, [drawn(20, 25, 1)], drawn(20, 25, 1)))).toEqual([
    span(0, 25, 1),
    span(25, 30, 2),
    span(30, 100, 1),
  ]);
});

test("a boundary moves no further than the next one, and never unlabels", () => {
  expect(moveBoundary(RUNS, FRAMES, 40, 30)).toEqual({ frame: 30, span: span(30, 40, 2) });
  expect(moveBoundary(RUNS, FRAMES, 40, 99)).toEqual({ frame: 70, span: span(40, 70, 1) });
  expect(moveBoundary(RUNS, FRAMES, 10, 0)).toEqual({ frame: 0, span: span(0, 10, 1) });
  expect(moveBoundary(RUNS, FRAMES, 10, 20)).toBeUndefined();
  expect(moveBoundary(RUNS, FRAMES, 40, 40)).toBeUndefined();
});

test("a gap is found at the start, inside or at the end", () => {
  const timelines = [
    [],
    RUNS,
    [span(0, 5, 1), ...RUNS],
    [span(0, 10, 2), ...RUNS],
    [span(0, 100, 1)],
  ];
  expect(timelines.map((runs) => firstUnlabelled(runs, FRAMES))).toEqual([0, 0, 5, 90, undefined]);
});
