import { expect, test } from "vitest";

import { changesBetween, merge } from "./changes";
import { isBetween, parseNumber } from "./numbers";

const BEFORE = { name: "A", clips: 5, members: [1, 2, 3] };

test("only the fields that differ are changes", () => {
  expect(changesBetween(BEFORE, { name: "B", clips: 5, members: [1, 2, 3] })).toEqual({
    name: "B",
  });
});

test("a merge keeps both sides' changes, and whom either removed stays out", () => {
  const mine = { name: "Mine", clips: 5, members: [1, 2, 4, 5] };
  const theirs = { name: "A", clips: 9, members: [2, 3, 5, 6] };
  expect(merge(BEFORE, mine, theirs)).toEqual({
    values: { name: "Mine", clips: 9, members: [2, 5, 6, 4] },
    overruled: [],
  });
});

test("where both changed a field, mine is kept and theirs is named", () => {
  const mine = { ...BEFORE, name: "Mine", clips: 9 };
  const theirs = { ...BEFORE, name: "Theirs", clips: 9 };
  expect(merge(BEFORE, mine, theirs)).toEqual({ values: mine, overruled: ["Theirs"] });
});

test.each(["", " ", "-5", "1.5", "1,000", "1.000", "2 0", "1e3", "0x10"])(
  "%j is no whole number, and breaks any rule",
  (text) => expect(isBetween(0, 5000)(parseNumber(text, false))).toMatch("from 0 to 5000"),
);

test("numbers are read as typed, with either decimal mark", () => {
  expect(["20", " 020 "].map((text) => parseNumber(text, false))).toEqual([20, 20]);
  expect(["0,25", ".5", "1."].map((text) => parseNumber(text, true))).toEqual([0.25, 0.5, 1]);
  expect([0, 1, 9, 10].map(isBetween(1, 9, "No"))).toEqual(["No", null, null, "No"]);
});
