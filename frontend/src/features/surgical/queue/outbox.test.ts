import { afterEach, beforeEach, expect, test, vi } from "vitest";

import { ApiError } from "@/api/client";

import type { Change } from "./api";
import { answerTo } from "./examples";
import { Outbox } from "./outbox";

const changes: Change[] = [
  { kind: "answer", answer: answerTo(2) },
  { kind: "undo", answer: answerTo(2) },
  { kind: "answer", answer: answerTo(1) },
];

/** Lists its items newest first, as no browser promises an order. */
function memoryStorage(): Storage {
  const items = new Map<string, string>();
  return {
    get length() {
      return items.size;
    },
    key: (place) => [...items.keys()].at(-1 - place) ?? null,
    getItem: (name) => items.get(name) ?? null,
    setItem: (name, value) => void items.set(name, value),
    removeItem: (name) => void items.delete(name),
    clear: () => items.clear(),
  };
}

/** An outbox whose server first fails with each of `statuses`. */
function open(storage: Storage, { userId = 1, statuses = [] as number[] } = {}) {
  const received: Change[] = [];
  const outbox = new Outbox(userId, storage, async (change) => {
    const status = statuses.shift();
    if (status !== undefined) throw new ApiError(status, `Status ${status}.`);
    received.push(change);
  });
  return { outbox, received };
}

async function fill(outbox: Outbox) {
  for (const change of changes) outbox.add(change);
  await vi.runAllTimersAsync();
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("changes arrive in order through dropped connections and server errors", async () => {
  const storage = memoryStorage();
  const { outbox, received } = open(storage, { statuses: [0, 503, 429, 0] });
  await fill(outbox);
  expect(received).toEqual(changes);
  expect(outbox.getState()).toEqual({ unsaved: [], obstacle: null, refusals: [] });
  expect(storage.length).toBe(0);
});

test("changes wait out an expired sign-in and a reload, for their author alone", async () => {
  const storage = memoryStorage();
  const { outbox } = open(storage, { statuses: [401] });
  await fill(outbox);
  expect(outbox.getState()).toMatchObject({ unsaved: changes, obstacle: "sign-in" });

  const colleague = open(storage, { userId: 11 });
  await colleague.outbox.flush();
  expect(colleague.received).toEqual([]);

  const reloaded = open(storage);
  await reloaded.outbox.flush();
  expect(reloaded.received).toEqual(changes);
});

test("two tabs keep each other's changes", async () => {
  const storage = memoryStorage();
  const tabs = changes.map(() => open(storage, { statuses: [401] }).outbox);
  for (const [place, change] of changes.entries()) {
    tabs[place]?.add(change);
    await vi.advanceTimersByTimeAsync(10);
  }
  expect(open(storage).outbox.getState().unsaved).toEqual(changes);
});

test("a refusal is reported and holds nothing up", async () => {
  const { outbox, received } = open(memoryStorage(), { statuses: [404] });
  await fill(outbox);
  expect(outbox.getState().refusals).toEqual([{ change: changes[0], reason: "Status 404." }]);
  expect(received).toEqual(changes.slice(1));
});

test("a watcher hears each new refusal once, also after the old ones are dismissed", async () => {
  const { outbox } = open(memoryStorage(), { statuses: [404, 409, 410, 422] });
  const refuse = async () => {
    outbox.add(changes[0]!);
    await vi.runAllTimersAsync();
  };
  await refuse();
  const heard: string[] = [];
  const stop = outbox.watchRefusals(({ reason }) => heard.push(reason));
  await refuse();
  outbox.dismissRefusals();
  await refuse();
  stop();
  await refuse();
  expect(heard).toEqual(["Status 409.", "Status 410."]);
});
