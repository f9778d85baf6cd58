import { expect, test } from "vitest";

import { strongestCells } from "./dependencies";

test("exactly five cells are strongest, by signed value, even with ties", () => {
  const { cells, mean } = strongestCells([
    [-30, 2, 10],
    [2, 9, 2],
    [2, 1, 0],
  ]);
  expect(cells.map(({ row, column }) => `${row},${column}`)).toEqual([
    "0,2",
    "1,1",
    "0,1",
    "1,0",
    "1,2",
  ]);
  expect(mean).toBe(5);
});

test("a short clip with fewer than five cells averages those that it has", () => {
  expect(strongestCells([[1], [2]]).mean).toBe(1.5);
});
