import { expect, test } from "vitest";

import { isFound } from "./search";

test.each([
  ["Muller", "Müller"],
  ["STRAUSS", "Strauß"],
  ["soren", "Søren"],
  ["lukasz walesa", "Wałęsa, Łukasz"],
  ["yildiz ipek", "İpek Yıldız"],
  ["οδος", "ΟΔΌΣ"],
])("%s and %s find each other, and nobody else", (plain, accented) => {
  expect(isFound(plain, [accented])).toBe(true);
  expect(isFound(accented.replace(",", ""), [plain])).toBe(true);
  expect(isFound(plain, ["Miller"])).toBe(false);
});
