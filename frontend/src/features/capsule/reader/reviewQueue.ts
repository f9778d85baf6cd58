import { isRefusal, newKey, type Obstacle, obstacleOf, retryDelayMs } from "@/shared/delivery";
import { applied, type Change, type Review } from "./changes";
import { merged } from "./ranges";

interface ReviewServer {
  read: () => Promise<Review>;
  send: (change: Change, after: Review) => Promise<unknown>;
  onRefusal: (change: Change, reason: string) => void;
}

interface QueueState {
  /** Null until it has been read. */
  saved: Review | null;
  /** Oldest first. */
  unsaved: readonly Change[];
  obstacle: Obstacle;
}

interface Entry {
  name: string;
  order: number;
  change: Change;
}

/**
 * Sends one physician's changes to one study in order, and keeps each until the server has it.
 * One that is refused is dropped, and so vanishes from the screen.
 */
export class ReviewQueue {
  readonly #listeners = new Set<() => void>();
  readonly #entries: Entry[];
  #state: QueueState = { saved: null, unsaved: [], obstacle: null };
  #sending: Promise<boolean> | null = null;
  #failures = 0;
  #retryTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly server: ReviewServer,
    private readonly storage: Storage,
    private readonly prefix: string,
  ) {
    // An item for each change, so that two tabs never overwrite one another's.
    const names = Object.keys(storage).filter((name) => name.startsWith(prefix));
    const kept = names.map((name) => JSON.parse(storage.getItem(name) ?? "") as Entry);
    this.#entries = kept.toSorted((one, other) => one.order - other.order);
    this.#update({});
  }

  getState = (): QueueState => this.#state;

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Reads the review afresh. A reply that a delivery has overtaken may lack it, and is not used. */
  async read(): Promise<Review> {
    const before = this.#state.saved;
    const saved = await this.server.read();
    if (this.#state.saved !== before) return this.read();
    this.#update({ saved });
    return saved;
  }

  add(change: Change): void {
    const last = this.#entries.at(-1);
    const order = Math.max(Date.now(), (last?.order ?? 0) + 1);
    const entry = { name: this.prefix + newKey(), order, change };
    // An hour offline is one report, not a thousand. The first in line may be on its way already.
    if (change.kind === "looking" && last?.change.kind === "looking" && this.#entries.length > 1) {
      const seen = merged([...last.change.looking.seen, ...change.looking.seen]);
      entry.name = last.name;
      entry.change = { kind: "looking", looking: { ...change.looking, seen } };
      this.#entries.pop();
    }
    this.#entries.push(entry);
    this.#update({});
    void this.flush();
    this.storage.setItem(entry.name, JSON.stringify(entry));
  }

  /**
   * Whether all that was waiting has been saved. Retries by itself, except after an expired
   * sign-in: call it again once that is renewed.
   */
  flush(): Promise<boolean> {
    if (this.#entries.length === 0) return Promise.resolve(true);
    if (!this.#state.saved) return Promise.resolve(false);
    return (this.#sending ??= this.#sendAll());
  }

  async #sendAll(): Promise<boolean> {
    clearTimeout(this.#retryTimer);
    let isAllTaken = true;
    try {
      while (this.#entries[0]) isAllTaken = (await this.#deliver(this.#entries[0])) && isAllTaken;
      return isAllTaken;
    } catch (error) {
      const obstacle = obstacleOf(error);
      if (obstacle === "connection") {
        this.#retryTimer = setTimeout(() => void this.flush(), retryDelayMs(this.#failures++));
      }
      this.#update({ obstacle });
      return false;
    } finally {
      this.#sending = null;
    }
  }

  async #deliver({ name, change }: Entry): Promise<boolean> {
    const after = () => applied(this.#state.saved!, change);
    let isTaken = true;
    try {
      await this.server.send(change, after());
    } catch (error) {
      if (!isRefusal(error)) throw error;
      isTaken = false;
      this.server.onRefusal(change, error.message);
    }
    this.#failures = 0;
    this.#entries.shift();
    this.storage.removeItem(name);
    this.#update({ obstacle: null, ...(isTaken && { saved: after() }) });
    return isTaken;
  }

  #update(changes: Partial<QueueState>): void {
    this.#state = { ...this.#state, ...changes, unsaved: this.#entries.map((one) => one.change) };
    this.#listeners.forEach((listener) => listener());
  }
}
