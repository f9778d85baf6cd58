import { afterEach, beforeEach, expect, test, vi } from "vitest";

import { ApiError } from "@/api/client";

import type { NewEntry } from "./entries";
import { MemoryStorage, openTab } from "./examples";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const TEXT = "Angiectasia in Mrs Marlow";
const report: NewEntry = {
  topic: "report",
  videoId: 1,
  title: TEXT,
  change: TEXT,
  revises: "review",
  request: { method: "put", path: "assessment", body: { conclusion: TEXT } },
};
const offline = () => Promise.reject(new ApiError(0, "Offline"));
const textIn = (...storages: MemoryStorage[]) => JSON.stringify(storages.map((s) => [...s.items]));

/** A tab's copy of the browser's storage: its writes arrive, but it hears of no other's. */
function lagging(browser: MemoryStorage) {
  const copy = new MemoryStorage();
  const catchUp = () => {
    copy.items.clear();
    for (const [name, value] of browser.items) copy.items.set(name, value);
  };
  copy.setItem = (name, value) => [copy, browser].forEach(({ items }) => items.set(name, value));
  copy.removeItem = (name) => [copy, browser].forEach(({ items }) => items.delete(name));
  catchUp();
  return { copy, catchUp };
}

/** One tab signs out while another, which has not heard, is refused, retries and adds more. */
async function signOutBehindATab() {
  const browser = new MemoryStorage();
  const { copy, catchUp } = lagging(browser);
  const slowRefusal = () =>
    new Promise((_, reject) => setTimeout(() => reject(new ApiError(409, TEXT)), 1500));
  const send = vi.fn().mockImplementationOnce(slowRefusal).mockImplementation(offline);
  const late = openTab(send, copy);
  late.session.setItem("search", TEXT);
  late.outbox.add(report);
  await vi.advanceTimersByTimeAsync(0);
  openTab(offline, browser).storage.signOut();
  expect(textIn(browser)).not.toContain(TEXT);
  late.outbox.add({ ...report, videoId: 2 });
  await vi.advanceTimersByTimeAsync(5000);
  expect(textIn(browser)).toContain(TEXT);
  return { browser, late, send, catchUp };
}

test("a tab that hears of a sign-out late clears again, and never writes or sends", async () => {
  const { browser, late, send, catchUp } = await signOutBehindATab();
  catchUp();
  late.storage.clearIfSignedOut();
  send.mockClear();
  late.outbox.add(report);
  await vi.advanceTimersByTimeAsync(60_000);
  expect([...browser.items.keys(), ...late.session.items.keys()]).toEqual(["endoloop.sign-outs"]);
  expect(send).not.toHaveBeenCalled();
});

test("if that tab closes without hearing, the next page clears what it left", async () => {
  const { browser, late } = await signOutBehindATab();
  const { outbox } = openTab(offline, browser, { session: late.session });
  expect(textIn(browser, late.session)).not.toContain(TEXT);
  expect(outbox.getState()).toMatchObject({ waiting: [], refused: [] });
});

test("a tab that wakes long after a sign-out spares the next person's work", async () => {
  const { browser, late, catchUp } = await signOutBehindATab();
  openTab(offline, browser, { userId: 2 }).outbox.add(report);
  catchUp();
  late.storage.clearIfSignedOut();
  expect(openTab(offline, browser, { userId: 2 }).outbox.getState().waiting).toHaveLength(1);
});

test("signing out keeps preferences, and nothing that holds text", () => {
  const browser = new MemoryStorage();
  browser.setItem("endoloop.speed.1.1", "4");
  browser.setItem("tus::marlow.mp4", JSON.stringify({ filename: TEXT }));
  openTab(offline, browser).storage.signOut();
  expect([...browser.items.keys()]).toEqual(["endoloop.speed.1.1", "endoloop.sign-outs"]);
});
