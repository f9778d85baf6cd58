import { expect, test } from "vitest";

import type { Finding } from "@/features/capsule/review/changes";
import { withExtent } from "./extent";

const at = (frame: number) => ({ frame, start_frame: frame, end_frame: frame + 1 }) as Finding;
const findings = [at(100), at(90_000)];

test("a finding is extended to a frame nearby, and never across the study", () => {
  expect(withExtent(findings, "first", 50)).toEqual({ ...at(100), start_frame: 50 });
  expect(withExtent(findings, "last", 150)).toEqual({ ...at(100), end_frame: 151 });
  for (const frame of [49, 101]) expect(withExtent(findings, "first", frame)).toBeUndefined();
  for (const frame of [99, 151]) expect(withExtent(findings, "last", frame)).toBeUndefined();
});
