import { expect, test } from "vitest";

import type { Schemas } from "@/api/client";

import { score } from "./measures";
import { adviceOn, type Terms, verdictOn } from "./verdict";

const terms: Terms = {
  measure: "AUC",
  format: score,
  basis: () => "validation studies",
  videos: "studies",
  labels: "verdicts",
};

const comparison: Schemas["Comparison"] = {
  against_version: 2,
  before: 0.7,
  after: 0.6,
  videos: 1,
  p_value: null,
  advice: "too_few",
};

const model = { active: false, comparison, uncompared_video_ids: [] };

test.each([
  [0.6, false, "Worse than model 2, so it did not become active"],
  [0.6, true, "Worse than model 2, but an admin made it active"],
  [0.7, true, "Level with model 2"],
  [0.8, false, "Better than model 2"],
])("from 0.7 to %s, active %s: %s", (after, active, headline) => {
  expect(
    verdictOn({ ...model, active, comparison: { ...comparison, after } }, terms).headline,
  ).toBe(headline);
});

test("a verdict gives both figures in the kind's terms", () => {
  expect(verdictOn(model, terms).detail).toBe(
    "AUC is 0.600, against 0.700 for model 2 on the same validation studies.",
  );
});

test("a model that could not be compared fairly is not called the first", () => {
  const headlineOf = (uncompared_video_ids: number[]) =>
    verdictOn({ active: true, comparison: null, uncompared_video_ids }, terms).headline;
  expect(headlineOf([])).toBe("No earlier model to compare with");
  expect(headlineOf([3])).toMatch(/^Not compared/);
});

test("advice quotes a p-value only if there was a test, and never as zero", () => {
  expect(adviceOn(comparison, terms).detail).not.toContain("paired test");
  const tested = { ...comparison, videos: 12, advice: "continue" } as const;
  expect(adviceOn({ ...tested, p_value: 0.03125 }, terms).detail).toContain("p = 0.031");
  expect(adviceOn({ ...tested, p_value: 0.0002 }, terms).detail).toContain("p < 0.001");
});
