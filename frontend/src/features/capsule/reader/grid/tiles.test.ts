import { expect, test } from "vitest";

import { type Study, studyOf } from "@/features/capsule/reader/study";

import { depthOfFlags, type Layout, layOut } from "./tiles";

const segments = [0.9, 0.1, 0.2].map((score, place) => ({
  start_frame: 3 * place,
  end_frame: 3 * place + 3,
  score,
  flagged: score > 0.15,
}));
// Frames 1 and 2 are alike, and so are 5 and 6, across a boundary.
const reading = {
  segments,
  reading_order: [2, 0, 7, 5, 6, 8, 3, 4, 1],
  look_alike_starts: [0, 1, 3, 4, 5, 7, 8],
};
const study = studyOf({ reading, status: { model_version: 1 } } as Study);

function frames(depth: number, departures: Partial<Layout> = {}) {
  const layout: Layout = { together: 1, isFolding: true, unfolded: new Set(), opened: new Set() };
  const tiles = layOut(study, (_, place) => place < depth, { ...layout, ...departures });
  return tiles.map(({ frame }) => frame);
}

test("the grid is the reading order down to the last flag, with near-duplicates folded", () => {
  expect(frames(depthOfFlags(study))).toEqual([2, 0, 7]);
  expect(frames(Infinity)).toEqual(reading.reading_order.slice(0, -1));
  expect(study.tiles[0]?.folded).toEqual([1]);
});

test("in the order of suspected blood there is no last flag, so all is listed", () => {
  const byBlood = studyOf({ reading, status: { model_version: null } } as Study);
  expect(depthOfFlags(byBlood)).toBe(byBlood.tiles.length);
});

test("a departure from the order shows no frame twice", () => {
  expect(frames(3, { unfolded: new Set([2]) })).toEqual([2, 1, 0, 7]);
  expect(frames(Infinity, { together: 2 })).toEqual([2, 0, 7, 6, 5, 3, 8, 4]);
  const opened = new Set(study.reading.segments.slice(0, 2));
  expect(frames(3, { opened })).toEqual([0, 1, 2, 7, 3, 4, 5]);
});
