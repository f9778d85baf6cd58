import { expect, test } from "vitest";

import { coverOf, flipped } from "./flips";

const range = (start_frame: number, end_frame: number) => ({ start_frame, end_frame });

test("a tile that is only partly blanked is first blanked whole", () => {
  const tile = range(10, 30);
  expect(coverOf([range(0, 15), range(20, 40)], tile)).toBe("partly blanked");
  expect(flipped([range(0, 15), range(20, 40)], tile, [tile])).toEqual([range(0, 40)]);
  expect(coverOf([range(0, 10), range(30, 40)], tile)).toBe("shown");
});

test("showing a tile uncovers no frame of a blanked neighbour", () => {
  const tiles = [range(0, 50), range(26, 75), range(51, 100)];
  expect(flipped([range(0, 75)], tiles[1]!, tiles)).toEqual([range(0, 50)]);
  expect(flipped([range(0, 100)], tiles[1]!, tiles)).toEqual([range(0, 50), range(51, 100)]);
});
