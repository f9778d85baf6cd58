import { beforeEach, expect, test, vi } from "vitest";

import { type Edits, unsentEdits } from "./unsent";

beforeEach(() => {
  const stored = new Map<string, string>();
  vi.stubGlobal("localStorage", {
    getItem: (key: string) => stored.get(key) ?? null,
    setItem: (key: string, value: string) => stored.set(key, value),
    removeItem: (key: string) => stored.delete(key),
  });
});

test("what is typed while a save is under way is sent after it", async () => {
  const unsent = unsentEdits(1, 7);
  const sent: Edits[] = [];
  unsent.add({ conclusion: "No" });
  await unsent.deliver(async (edits) => {
    if (sent.push(edits) === 1) unsent.add({ conclusion: "Not normal" });
  });
  expect(sent).toEqual([{ conclusion: "No" }, { conclusion: "Not normal" }]);
  expect(unsent.read()).toBeNull();
});

test("edits that could not be sent are kept, for their author and study alone", async () => {
  const unsent = unsentEdits(1, 7);
  unsent.add({ indication: "Anaemia" });
  unsent.add({ cleanliness: "good" });
  await expect(unsent.deliver(() => Promise.reject(new Error("offline")))).rejects.toThrow();
  expect(unsentEdits(1, 7).read()).toEqual({ indication: "Anaemia", cleanliness: "good" });
  expect([unsentEdits(2, 7).read(), unsentEdits(1, 8).read()]).toEqual([null, null]);
});
