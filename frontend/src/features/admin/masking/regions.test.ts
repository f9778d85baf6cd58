import { expect, test } from "vitest";

import { between, drawn, hasArea, moved, resized } from "./regions";

const region = { left: 0.1, top: 0.2, right: 0.4, bottom: 0.3 };

test("a drag in any direction, even out of the picture, gives a region inside it", () => {
  expect(between([0.4, 0.3], [-1, 2])).toEqual({ left: 0, top: 0.3, right: 0.4, bottom: 1 });
});

test("a drag that starts just inside an edge leaves no sliver", () => {
  expect(drawn([0.01, 0.5], [0.3, 0.99])).toEqual({ left: 0, top: 0.5, right: 0.3, bottom: 1 });
});

test("a region that is pushed against the edge keeps its size", () => {
  expect(moved(region, [-0.5, 0.9])).toEqual({ left: 0, top: 0.9, right: 0.3, bottom: 1 });
});

test("a region cannot be shrunk to nothing", () => {
  expect(hasArea(resized(region, [-1, -1]))).toBe(true);
});
