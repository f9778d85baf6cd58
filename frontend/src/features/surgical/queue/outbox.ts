import { isRefusal, type Obstacle, obstacleOf, retryDelayMs } from "@/shared/delivery";
import type { Change, Receipt } from "./api";

export interface Refusal {
  change: Change;
  reason: string;
}

export interface OutboxState {
  /** Oldest first. */
  unsaved: readonly Change[];
  obstacle: Obstacle;
  refusals: readonly Refusal[];
  /** Of the change saved last. */
  receipt?: Receipt;
}

interface Entry {
  order: number;
  change: Change;
}

/**
 * Sends one user's answers and undos in order, and keeps each until the server has it.
 *
 * Each has a storage item of its own, so two tabs never overwrite one another's.
 */
export class Outbox {
  readonly #storage: Storage;
  readonly #prefix: string;
  readonly #send: (change: Change) => Promise<Receipt>;
  readonly #listeners = new Set<() => void>();
  #entries: Entry[];
  #state: OutboxState = { unsaved: [], obstacle: null, refusals: [] };
  #isSending = false;
  #failures = 0;
  #retryTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(userId: number, storage: Storage, send: (change: Change) => Promise<Receipt>) {
    this.#storage = storage;
    this.#prefix = `endoloop.outbox.${userId}.`;
    this.#send = send;
    this.#entries = Array.from({ length: storage.length }, (_, place) => storage.key(place) ?? "")
      .filter((name) => name.startsWith(this.#prefix))
      .map((name) => JSON.parse(storage.getItem(name) ?? "") as Entry)
      .toSorted((first, second) => first.order - second.order);
    this.#publish({});
  }

  getState = (): OutboxState => this.#state;

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Calls `listener` with each refusal from now on, until the returned function is called. */
  watchRefusals(listener: (refusal: Refusal) => void): () => void {
    let known = this.#state.refusals.length;
    return this.subscribe(() => {
      const fresh = this.#state.refusals.slice(known);
      known = this.#state.refusals.length;
      for (const refusal of fresh) listener(refusal);
    });
  }

  add(change: Change): void {
    const entry = { order: Math.max(Date.now(), (this.#entries.at(-1)?.order ?? 0) + 1), change };
    this.#storage.setItem(this.#itemName(change), JSON.stringify(entry));
    this.#entries.push(entry);
    this.#publish({});
    void this.flush();
  }

  dismissRefusals(): void {
    this.#publish({ refusals: [] });
  }

  /** Retries by itself, except after an expired sign-in: call it again once that is renewed. */
  async flush(): Promise<void> {
    if (this.#isSending) return;
    this.#isSending = true;
    clearTimeout(this.#retryTimer);
    while (this.#entries[0] && (await this.#deliver(this.#entries[0].change)));
    this.#isSending = false;
  }

  /** Returns whether the next change may follow. */
  async #deliver(change: Change): Promise<boolean> {
    const refusals: Refusal[] = [];
    let receipt: Receipt = undefined;
    try {
      receipt = await this.#send(change);
    } catch (error) {
      if (!isRefusal(error)) {
        this.#holdUp(error);
        return false;
      }
      refusals.push({ change, reason: error.message });
    }
    this.#storage.removeItem(this.#itemName(change));
    this.#entries.shift();
    this.#failures = 0;
    this.#publish({ obstacle: null, receipt, refusals: [...this.#state.refusals, ...refusals] });
    return true;
  }

  #holdUp(error: unknown): void {
    const obstacle = obstacleOf(error);
    this.#publish({ obstacle });
    if (obstacle === "sign-in") return;
    this.#retryTimer = setTimeout(() => void this.flush(), retryDelayMs(this.#failures++));
  }

  #itemName({ kind, answer }: Change): string {
    return `${this.#prefix}${answer.key}.${kind}`;
  }

  #publish(changes: Partial<OutboxState>): void {
    const unsaved = this.#entries.map((entry) => entry.change);
    this.#state = { ...this.#state, ...changes, unsaved };
    for (const listener of this.#listeners) listener();
  }
}
