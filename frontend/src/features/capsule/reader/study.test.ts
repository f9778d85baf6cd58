import { expect, test } from "vitest";

import { covers, rangesOf } from "@/features/capsule/review/ranges";
import { followsTheGut, longClock, parseClock, regionsOf } from "./study";

const at = (frame: number) => ({ frame, time_s: null });
const none = { gastric: null, duodenal: null, caecal: null };

test("frames become the fewest ranges, each without its end", () => {
  const ranges = rangesOf([7, 3, 4, 4, 9, 8]);
  expect(ranges).toEqual([
    [3, 5],
    [7, 10],
  ]);
  expect([2, 3, 4, 5, 9, 10].filter((frame) => covers(ranges, frame))).toEqual([3, 4, 9]);
});

test("a region claims no organ that the landmarks do not show", () => {
  const regions = (landmarks: object) =>
    regionsOf({ ...none, ...landmarks }, 100).map(({ name, range }) => [name, ...range]);
  expect(regions({})).toEqual([]);
  expect(regions({ duodenal: at(20) })).toEqual([
    ["Oesophagus to stomach", 0, 20],
    ["Small bowel to colon", 20, 100],
  ]);
  expect(regions({ gastric: at(0), duodenal: at(20), caecal: at(90) })).toEqual([
    ["Stomach", 0, 20],
    ["Small bowel", 20, 90],
    ["Colon", 90, 100],
  ]);
});

test("landmarks follow the gut, in frames and in time", () => {
  const follows = (marks: object) =>
    followsTheGut({ ...none, gastric: { frame: 0, time_s: 60 }, ...marks });
  const marks = [at(1), at(0), { frame: 1, time_s: 61 }, { frame: 1, time_s: 0 }];
  expect(marks.map((caecal) => follows({ caecal }))).toEqual([true, false, true, false]);
});

test("a time needs hours, minutes and seconds", () => {
  expect(parseClock(" 4:05:09 ")).toBe(14_709);
  expect([longClock(14_709), longClock(65)]).toEqual(["4:05:09", "0:01:05"]);
  for (const text of ["4:05", "4:60:00", "45", "-1:00:00"])
    expect(parseClock(text)).toBeUndefined();
});
