import { expect, test } from "vitest";

import { mistakes } from "./mistakes";

const span = (start_frame: number, end_frame: number, phase_id: number) => ({
  start_frame,
  end_frame,
  phase_id,
});

test("a late boundary is a mistake, and an unlabelled stretch is none", () => {
  const truth = [span(0, 10, 1), span(10, 20, 2), span(30, 40, 2)];
  const predicted = [span(0, 14, 1), span(14, 20, 2), span(20, 33, 3), span(33, 40, 2)];
  expect(mistakes(truth, predicted)).toEqual([
    { start_frame: 10, end_frame: 14 },
    { start_frame: 30, end_frame: 33 },
  ]);
});
