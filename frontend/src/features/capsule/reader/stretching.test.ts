import { expect, test } from "vitest";

import type { Finding } from "./changes";
import { stretched } from "./stretching";

const at = (frame: number) => ({ frame, start_frame: frame, end_frame: frame + 1 }) as Finding;
const findings = [at(100), at(90_000)];

test("a finding is stretched to a frame nearby, and never across the study", () => {
  expect(stretched(findings, "first", 50)).toEqual({ ...at(100), start_frame: 50 });
  expect(stretched(findings, "last", 150)).toEqual({ ...at(100), end_frame: 151 });
  for (const frame of [49, 101]) expect(stretched(findings, "first", frame)).toBeUndefined();
  for (const frame of [99, 151]) expect(stretched(findings, "last", frame)).toBeUndefined();
});
