import { afterEach, beforeEach, expect, test, vi } from "vitest";

import { ApiError } from "@/api/client";

import type { NewEntry } from "./entries";
import { MemoryStorage, openTab } from "./examples";
import type { Outbox } from "./outbox";
import { newKey, type Request, revisionOf } from "./requests";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());
const pass = (ms = 0) => vi.advanceTimersByTimeAsync(ms);

function change(text: string, more: Partial<NewEntry> = {}, body = {}): NewEntry {
  const request: Request = { method: "put", path: text, body };
  return { topic: "test", videoId: 1, title: text, change: text, request, ...more };
}
const edit = (text: string, revision: number, more: Partial<NewEntry> = {}) =>
  change(text, { revises: "timeline", ...more }, { revision });
const titles = (entries: readonly NewEntry[]) => entries.map(({ title }) => title);

/** Stores each change once, and refuses one that names an old revision. */
class Server {
  calls: string[] = [];
  stored: string[] = [];
  revision = 0;
  failure: ((path: string) => number | undefined) | undefined;
  losesReplies = false;
  delayMs = 0;

  send = async (request: Request) => {
    const { path, body } = request;
    this.calls.push(path);
    if (this.delayMs) await new Promise((resolve) => setTimeout(resolve, this.delayMs));
    const status = this.failure?.(path);
    if (status !== undefined) throw new ApiError(status, `Error ${status}`);
    if (!this.stored.includes(path)) {
      if (body && "revision" in body) {
        if (revisionOf(request) !== this.revision) throw new ApiError(409, "Stale", this.revision);
        this.revision += 1;
      }
      this.stored.push(path);
    }
    if (this.losesReplies) throw new ApiError(0, "Lost");
    return { revision: this.revision };
  };
}

function setUp() {
  const [server, local] = [new Server(), new MemoryStorage()];
  const open = (send = server.send, userId = 1) => openTab(send, local, { userId }).outbox;
  return { server, local, open };
}
const offline = () => Promise.reject(new ApiError(0, "Offline"));
/** A tab that closes while its request is under way. */
function leave(open: (send: Server["send"]) => Outbox, ...changes: NewEntry[]) {
  const outbox = open(() => new Promise(() => {}));
  for (const each of changes) outbox.add(each);
  return pass().then(() => void vi.clearAllTimers());
}

test("keys are distinct UUIDs", () => {
  expect(newKey()).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}$/);
  expect(newKey()).not.toBe(newKey());
});

test.each([0, 408, 429, 503])("changes outlast error %i, and arrive in order", async (status) => {
  const { server, local, open } = setUp();
  const outbox = open();
  server.failure = () => status;
  for (const text of "abc") outbox.add(change(text));
  await pass(60_000);
  expect(new Set(server.calls)).toEqual(new Set("a"));
  expect(server.calls.length).toBeLessThan(15);
  expect(outbox.getState().obstacle).toBe("connection");
  server.failure = undefined;
  await pass(8000);
  expect(server.stored).toEqual([..."abc"]);
  expect(outbox.getState()).toEqual({ waiting: [], refused: [], obstacle: null });
  expect(local.length).toBe(0);
});

test("a video whose changes fail holds up no other", async () => {
  const { server, open } = setUp();
  const outbox = open();
  server.failure = (path) => (path === "a" ? 500 : undefined);
  for (const each of [change("a"), change("b"), change("c", { videoId: 2 })]) outbox.add(each);
  expect([await outbox.settle(1), await outbox.settle(2)]).toEqual([false, true]);
  expect(server.stored).toEqual(["c"]);
});

test("an expired sign-in keeps work for its author alone", async () => {
  const { server, open } = setUp();
  server.failure = () => 401;
  const outbox = open();
  outbox.add(change("a"));
  await pass(60_000);
  expect([server.calls, outbox.getState().obstacle]).toEqual([["a"], "sign-in"]);
  server.failure = undefined;
  const colleague = open(server.send, 2);
  await colleague.flush();
  expect([server.stored, colleague.countOthers(), outbox.countOthers()]).toEqual([[], 1, 0]);
  await open().flush();
  expect(server.stored).toEqual(["a"]);
});

test("two tabs send each change once, however slow the server", async () => {
  const { server, open } = setUp();
  const [one, other] = [open(), open()];
  const settled = vi.fn();
  other.onSettled((entry, reply) => settled(entry.title, reply));
  server.delayMs = 10_000;
  one.add(change("a"));
  other.refresh();
  const saving = other.settle(1);
  expect(titles(other.getState().waiting)).toEqual(["a"]);
  await pass(11_000);
  expect(await saving).toBe(true);
  expect([server.calls, settled.mock.calls]).toEqual([["a"], [["a", undefined]]]);
});

test("a tab's changes chain on its own replies, across lost ones and a reload", async () => {
  const { server, open } = setUp();
  await leave(open, edit("a", 0), edit("b", 0));
  const outbox = open();
  server.losesReplies = true;
  outbox.add(edit("c", 0));
  await pass(5000);
  server.losesReplies = false;
  server.failure = (path) => (path === "b" ? 0 : undefined);
  await pass(8000);
  vi.clearAllTimers();
  server.failure = undefined;
  const reloaded = open();
  await reloaded.flush();
  reloaded.add(edit("d", 0));
  await pass();
  expect(server.stored).toEqual([..."abcd"]);
});

test("with one of two tabs offline, neither's edit is lost or laid over the other unseen", async () => {
  const { server, open } = setUp();
  const [cutOff, other] = [open(offline), open()];
  cutOff.add(edit("a", 0));
  cutOff.add(edit("b", 0));
  await pass(10);
  other.add(edit("c", 0));
  other.add(edit("d", 0));
  await pass(2000);
  expect(server.stored).toEqual([..."ab"]);
  expect(server.calls).not.toContain("d");
  const { refused } = open().getState();
  expect(refused.map(({ title, refusal }) => [title, refusal.revision])).toEqual([
    ["c", 2],
    ["d", 2],
  ]);
  other.resend(refused);
  await pass();
  expect([server.stored, other.getState().refused]).toEqual([[..."abcd"], []]);
});

test("the reply to a repeated change does not vouch for a colleague's", async () => {
  const { server, open } = setUp();
  const outbox = open();
  server.losesReplies = true;
  for (const text of "ab") outbox.add(edit(text, 0));
  await pass();
  [server.losesReplies, server.revision] = [false, server.revision + 1];
  await pass(1000);
  expect([server.stored, titles(outbox.getState().refused)]).toEqual([["a"], ["b"]]);
});

test("a refused change stays, unsent, until it is discarded, and holds up no other", async () => {
  const { server, local, open } = setUp();
  server.failure = (path) => (path === "a" ? 409 : undefined);
  const outbox = open();
  for (const text of "ab") outbox.add(change(text));
  await pass();
  const reloaded = open();
  expect(await reloaded.settle(1)).toBe(false);
  expect(server.calls).toEqual([..."ab"]);
  const { refused } = reloaded.getState();
  expect(refused).toMatchObject([{ title: "a", refusal: { reason: "Error 409" } }]);
  reloaded.discard(refused);
  expect(local.length).toBe(0);
});

test("typing replaces what waits, but not what may have arrived or is another tab's", async () => {
  const { server, open } = setUp();
  const [outbox, other] = [open(), open()];
  const type = (text: string) => outbox.add(edit(text, 0, { delayMs: 400 }), outbox.replaceable(1));
  server.losesReplies = true;
  for (const text of ["a", "ab"]) type(text);
  await pass(450);
  for (const text of ["abc", "abcd"]) type(text);
  expect(titles(outbox.getState().waiting)).toEqual(["ab", "abcd"]);
  other.refresh();
  expect(other.replaceable(1)).toBeUndefined();
  server.losesReplies = false;
  await pass(8000);
  expect(server.stored).toEqual(["ab", "abcd"]);
});

test("an erased video's changes go, also one that is refused afterwards", async () => {
  const { server, local, open } = setUp();
  const outbox = open();
  [server.delayMs, server.failure] = [100, (path) => (path === "c" ? undefined : 404)];
  for (const each of [change("a"), change("b"), change("c", { videoId: 2 })]) outbox.add(each);
  await pass(50);
  outbox.discardVideo(1);
  await pass(1000);
  expect([server.calls, local.length]).toEqual([[..."ac"], 0]);
});

test("a full storage does not stop a change from being sent", async () => {
  const { server, local, open } = setUp();
  const outbox = open();
  local.setItem = () => {
    throw new DOMException("Full", "QuotaExceededError");
  };
  outbox.add(change("a"));
  expect([await outbox.settle(), server.stored]).toEqual([true, ["a"]]);
});
