import { expect, test } from "vitest";

import { tabulate } from "./confusion";

test("a merged phase counts as its absorber, in rows and columns", () => {
  const confusion = (
    [
      [1, 1, 5],
      [1, 2, 3],
      [2, 1, 2],
      [2, 3, 4],
    ] as const
  ).map(([true_phase_id, predicted_phase_id, samples]) => ({
    true_phase_id,
    predicted_phase_id,
    samples,
  }));
  const { columns, rows } = tabulate(confusion, {
    phases: [{ id: 3 }, { id: 1 }, { id: 4 }],
    merged_phases: [{ id: 2, merged_into_id: 1 }],
  });
  expect(columns).toEqual([{ id: 3 }, { id: 1 }]);
  expect(rows.map(({ total, counts }) => [total, counts.map(({ samples }) => samples)])).toEqual([
    [0, [0, 0]],
    [14, [4, 10]],
  ]);
});
