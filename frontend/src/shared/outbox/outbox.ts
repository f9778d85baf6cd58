import { ApiError, isClientError } from "@/api/client";

import { type Entry, type Item, itemName, ITEMS, type NewEntry } from "./entries";
import type { Obstacle, Refusal, Refused, Unsaved } from "./entries";
import { newKey, type Request, revisionOf, type send, withRevision } from "./requests";
import type { PrivateStorage } from "./storage";

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 8000;
/** How long a change is left to the tab that made it, and how often one that sends says so. */
const COURTESY_MS = 1000;
const LOOK_AGAIN_MS = 100;

/** `reply` is undefined if another tab sent or discarded the entry: read the server afresh. */
type SettledListener = (entry: Entry, reply: unknown) => void;

/** Whether sending the same again would be pointless. */
const isRefusal = (error: unknown): error is ApiError =>
  error instanceof ApiError && isClientError(error) && ![401, 408, 429].includes(error.status);

/** Either way round, so that a clock that is put back holds nothing up. */
const isWithin = (spanMs: number, time = 0) => Math.abs(Date.now() - time) < spanMs;

const lineOf = ({ videoId, revises }: NewEntry) => `${videoId}.${revises}`;

/**
 * Sends one user's changes, each video's in order, and keeps each until the server has it.
 *
 * The storage is the queue, and every tab works on it. An entry is written once, as an item of
 * its own, so no tab can overwrite another's or bring back one that has gone.
 */
export class Outbox {
  readonly #userId: number;
  readonly #storage: PrivateStorage;
  readonly #send: typeof send;
  readonly #listeners = new Set<() => void>();
  readonly #settledListeners = new Set<SettledListener>();
  /** Those made in this tab or found when it loaded: what its next changes build on. */
  readonly #ownKeys = new Set<string>();
  readonly #lastKeyByLine = new Map<string, string>();
  /** Oldest first. */
  #entries: Entry[] = [];
  #state: Unsaved = { waiting: [], refused: [], obstacle: null };
  #sending: Promise<void> | null = null;
  #failures = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(userId: number, storage: PrivateStorage, sender: typeof send) {
    this.#userId = userId;
    this.#storage = storage;
    this.#send = sender;
    this.#publish();
    for (const entry of this.#entries) this.#own(entry);
    const needed = new Set(this.#entries.flatMap(({ key, after }) => [key, after]));
    for (const key of ITEMS.flatMap((item) => this.#keys(item))) {
      if (!needed.has(key) && !this.#read("entry", key)) this.#remove(key);
    }
  }

  getState = (): Unsaved => this.#state;

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Calls `listener` as each entry leaves, just before the state is without it. */
  onSettled(listener: SettledListener): () => void {
    this.#settledListeners.add(listener);
    return () => this.#settledListeners.delete(listener);
  }

  /** `replaced` comes from `replaceable`, and the new change must include it. */
  add(change: NewEntry, replaced?: Entry): void {
    const previous = change.revises && this.#lastKeyByLine.get(lineOf(change));
    const after = replaced && replaced.key === previous ? replaced.after : previous;
    const addedAt = Math.max(Date.now(), (this.#entries.at(-1)?.addedAt ?? 0) + 0.01);
    const entry = { ...change, key: newKey(), addedAt, after };
    this.#write("entry", entry.key, entry);
    this.#own(entry);
    this.discard(replaced ? [replaced] : []);
    void this.flush();
  }

  /** The video's last change, if it is this tab's and cannot have reached the server. */
  replaceable(videoId: number): Entry | undefined {
    const last = this.#entries.findLast((entry) => entry.videoId === videoId);
    if (!last || !this.#ownKeys.has(last.key) || this.#read("refusal", last.key)) return undefined;
    const isNext = last === this.#state.waiting.find((entry) => entry.videoId === videoId);
    return isNext && this.#isDue(last) ? undefined : last;
  }

  discard(entries: readonly Entry[]): void {
    // From the end, so that no tab sees a change without the one that holds it back.
    for (const { key } of entries.toReversed()) this.#remove(key);
    this.#publish();
  }

  /** Over whatever made them stale, as of their refusal. */
  resend(refused: readonly Refused[]): void {
    const changes = refused.map(({ refusal, ...entry }) => ({
      ...entry,
      request: this.#requestOf(entry, refusal.revision),
    }));
    this.discard(refused);
    for (const change of changes) this.add(change);
  }

  discardVideo(videoId: number): void {
    this.discard(this.#entries.filter((entry) => entry.videoId === videoId));
  }

  /** Left by people whose sign-in expired here. Only they can send them. */
  countOthers(): number {
    const all = this.#storage.names().filter((name) => name.startsWith("entry."));
    return all.length - this.#keys("entry").length;
  }

  /** Takes in what other tabs have done. */
  refresh(): void {
    this.#publish();
    if (!this.#state.obstacle) void this.flush();
  }

  /** Retries by itself, except after an expired sign-in: call it again once that is renewed. */
  flush(): Promise<void> {
    return (this.#sending ??= this.#sendAll());
  }

  /** Waits while sending gets on. True if nothing of the video's, or of any, is left unsaved. */
  async settle(videoId?: number): Promise<boolean> {
    const counts = (entry: Entry) => videoId === undefined || entry.videoId === videoId;
    await this.flush();
    while (this.#state.waiting.some(counts) && !this.#state.obstacle) {
      await new Promise((resolve) => setTimeout(resolve, LOOK_AGAIN_MS));
    }
    return !this.#entries.some(counts);
  }

  async #sendAll(): Promise<void> {
    clearTimeout(this.#timer);
    // The caller's screen comes first, and `flush` must hold this promise before it ends.
    await Promise.resolve();
    const heldVideos = new Set<number>();
    let obstacle: Obstacle = null;
    for (;;) {
      const entry = this.#state.waiting.find(({ videoId }) => !heldVideos.has(videoId));
      if (!entry) break;
      const isFree = this.#isDue(entry) && !this.#isBeingSent(entry);
      const failure = isFree ? await this.#deliver(entry) : null;
      if (!isFree || failure) heldVideos.add(entry.videoId);
      obstacle = failure ?? obstacle;
      if (isFree) this.#publish(obstacle);
    }
    this.#sending = null;
    if (!this.#state.obstacle) this.#failures = 0;
    if (heldVideos.size === 0 || this.#state.obstacle === "sign-in") return;
    const retryMs = obstacle && Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
    this.#timer = setTimeout(() => void this.flush(), retryMs ?? LOOK_AGAIN_MS);
  }

  async #deliver(entry: Entry): Promise<Obstacle> {
    const { key } = entry;
    if (this.#storage.isSignedOut || !this.#read("entry", key)) return null;
    const request = this.#requestOf(entry);
    const claim = () => this.#write("sending", key, Date.now());
    const claiming = setInterval(claim, COURTESY_MS);
    claim();
    let reply: unknown;
    try {
      reply = await this.#send(request, this.#userId);
    } catch (error) {
      const isExpired = error instanceof ApiError && error.status === 401;
      if (!isRefusal(error)) return isExpired ? "sign-in" : "connection";
      const refusal: Refusal = { reason: error.message, revision: error.revision };
      if (this.#read("entry", key)) this.#write("refusal", key, refusal);
      return null;
    } finally {
      clearInterval(claiming);
      this.#remove(key, ["sending"]);
    }
    if (entry.revises) {
      const named = revisionOf(request);
      const replied = (reply as { revision?: number } | null)?.revision ?? named;
      // The reply to a repeated change may count other people's too.
      this.#write("revision", key, Math.min(replied, named + (entry.raisesBy ?? 1)));
    }
    const isKnown = this.#entries.includes(entry);
    this.#remove(key, ["entry", "refusal"]);
    if (entry.after) this.#remove(entry.after, ["revision"]);
    if (isKnown) for (const listener of this.#settledListeners) listener(entry, reply);
    return null;
  }

  #requestOf({ request, revises, after }: Entry, atLeast = 0): Request {
    if (!revises) return request;
    const reached = (after && this.#read<number>("revision", after)) || 0;
    return withRevision(request, Math.max(revisionOf(request), reached, atLeast));
  }

  #isDue({ key, addedAt, delayMs = 0 }: Entry): boolean {
    return !isWithin(delayMs + (this.#ownKeys.has(key) ? 0 : COURTESY_MS), addedAt);
  }

  /** A second sending would be stored once too, but could arrive after the next change. */
  #isBeingSent({ key }: Entry): boolean {
    return isWithin(2.5 * COURTESY_MS, this.#read<number>("sending", key));
  }

  #own(entry: Entry): void {
    this.#ownKeys.add(entry.key);
    this.#lastKeyByLine.set(lineOf(entry), entry.key);
  }

  #publish(obstacle = this.#state.obstacle): void {
    const known = new Map(this.#entries.map((entry) => [entry.key, entry]));
    this.#entries = this.#keys("entry")
      .flatMap((key) => known.get(key) ?? this.#read<Entry>("entry", key) ?? [])
      .sort((one, other) => one.addedAt - other.addedAt || one.key.localeCompare(other.key));
    const refused = new Map<string | undefined, Refused>();
    for (const entry of this.#entries) {
      known.delete(entry.key);
      const refusal =
        this.#read<Refusal>("refusal", entry.key) ?? refused.get(entry.after)?.refusal;
      if (refusal) refused.set(entry.key, { ...entry, refusal });
    }
    for (const gone of this.#storage.isSignedOut ? [] : known.values()) {
      for (const listener of this.#settledListeners) listener(gone, undefined);
    }
    const waiting = this.#entries.filter(({ key }) => !refused.has(key));
    this.#state = {
      waiting,
      refused: [...refused.values()],
      obstacle: waiting[0] ? obstacle : null,
    };
    for (const listener of this.#listeners) listener();
  }

  #keys(item: Item): string[] {
    const prefix = itemName(item, this.#userId);
    const names = this.#storage.names().filter((name) => name.startsWith(prefix));
    return names.map((name) => name.slice(prefix.length));
  }

  #read<Value>(item: Item, key: string): Value | undefined {
    return this.#storage.read(itemName(item, this.#userId, key));
  }

  #write(item: Item, key: string, value: unknown): void {
    this.#storage.write(itemName(item, this.#userId, key), value);
  }

  #remove(key: string, items: readonly Item[] = ITEMS): void {
    for (const item of items) this.#storage.remove(itemName(item, this.#userId, key));
    if (items.includes("entry")) this.#entries = this.#entries.filter((each) => each.key !== key);
  }
}
