import { expect, test } from "vitest";

import { type Compared, openChange } from "./change";

function model(version: number, id: number, against?: number, active = false): Compared {
  const comparison = against ? { against_version: against } : null;
  return { version, active, comparison, encoder: { id, tuned_from_id: null } };
}

test("a change is open until a later round, or until the project goes back", () => {
  const [first, worse] = [model(1, 10, undefined, true), model(2, 20, 1)];
  expect(openChange(20, [])).toBeNull();
  expect(openChange(20, [first])).toEqual({ earlier: first });
  expect(openChange(20, [worse, first])).toEqual({ earlier: first, challenger: worse });
  expect(openChange(10, [worse, first])).toBeNull();
  expect(openChange(30, [worse, first])).toEqual({ earlier: first });

  const [beaten, better] = [model(1, 10), model(2, 20, 1, true)];
  expect(openChange(20, [better, beaten])).toEqual({ earlier: beaten, challenger: better });
  expect(openChange(20, [model(3, 20, 2), better, beaten])).toBeNull();
});

test("fine-tuning is no change of encoder", () => {
  const tuned = { ...model(2, 11, 1, true), encoder: { id: 11, tuned_from_id: 10 } };
  expect(openChange(10, [tuned, model(1, 10)])).toBeNull();
});
