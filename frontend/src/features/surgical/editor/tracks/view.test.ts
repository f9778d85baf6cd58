import { expect, test } from "vitest";

import { panned, shareOf, zoomed } from "./view";

const DURATION_S = 7200;
const WHOLE = { startS: 0, lengthS: DURATION_S };

test("zooming keeps the time under the pointer, and the view inside the operation", () => {
  const close = zoomed(WHOLE, DURATION_S, 1e6, 1800);
  expect(close.lengthS).toBe(2);
  expect(shareOf(close, 1800)).toBeCloseTo(0.25);
  expect(panned(close, DURATION_S, 1e6).startS).toBe(DURATION_S - 2);
  expect(zoomed(close, DURATION_S, 1e-6, 1800)).toEqual(WHOLE);
});
