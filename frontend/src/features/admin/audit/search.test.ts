import { expect, test } from "vitest";

import { queryOf } from "./search";

test("the last day is included whole, by this computer's clock", () => {
  expect(queryOf({ from: "2026-02-28", to: "2026-02-28" })).toEqual({
    since: new Date(2026, 1, 28).toISOString(),
    until: new Date(2026, 2, 1).toISOString(),
  });
});

test("a half-typed date and blank text narrow nothing", () => {
  expect(queryOf({ from: "0002-01-01", to: "2026-13-45", text: " " })).toEqual({});
});

test("one list offers both kinds and actions", () => {
  expect(queryOf({ action: "export" })).toEqual({ kind: "export" });
  expect(queryOf({ action: "export_report" })).toEqual({ action: "export_report" });
});
