import type { Schemas } from "@/api/client";
import { isRefusal, newKey, type Obstacle, obstacleOf, retryDelayMs } from "@/shared/delivery";
import { applied, type Change, type Drawing, type Edit, repeatable, type Undo } from "./changes";

type Timeline = Schemas["Timeline"];

export interface TimelineServer {
  read: () => Promise<Timeline>;
  edit: (edit: Edit, revision: number) => Promise<Timeline>;
  undo: (key: string, revision: number) => Promise<Timeline>;
}

interface EditState {
  saved: Timeline;
  /** Oldest first. */
  unsaved: readonly Change[];
  /** The revision that the first unsaved change was made on. */
  revision: number;
  /** Newest last. */
  undoable: readonly Undo[];
  obstacle: Obstacle;
  /** Why the server will not take the unsaved changes. They wait for the surgeon's decision. */
  refusal: string | null;
}

/** After a refusal, the server's version alone. */
export function drawingOf({ saved, unsaved, refusal }: EditState): Drawing {
  const { labels, confirmed, to_recheck } = saved;
  return (refusal ? [] : unsaved).reduce(applied, { labels, confirmed, to_recheck });
}

/** Sends one surgeon's changes to one timeline in order, and keeps each until the server has it. */
export class EditQueue {
  readonly #server: TimelineServer;
  readonly #storage: Storage;
  readonly #itemName: string;
  readonly #listeners = new Set<() => void>();
  #state: EditState;
  #isSending = false;
  #failures = 0;
  #retryTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(saved: Timeline, server: TimelineServer, storage: Storage, itemName: string) {
    this.#server = server;
    this.#storage = storage;
    this.#itemName = itemName;
    const kept = JSON.parse(storage.getItem(itemName) ?? "{}") as Partial<EditState>;
    const { unsaved = [], revision = saved.revision } = kept;
    this.#state = { saved, unsaved, revision, undoable: [], obstacle: null, refusal: null };
  }

  getState = (): EditState => this.#state;

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Takes up a timeline read afresh, unless changes made on an earlier one are still waiting. */
  reopen(saved: Timeline): void {
    const { unsaved, revision, undoable } = this.#state;
    if (unsaved.length > 0 || saved.revision < revision) return;
    const isUnchanged = saved.revision === revision;
    this.#update({ saved, revision: saved.revision, undoable: isUnchanged ? undoable : [] });
  }

  edit(details: Omit<Edit, "kind" | "key">): void {
    const edit: Edit = { ...details, kind: "edit", key: newKey() };
    const undo: Undo = { kind: "undo", edit, restores: drawingOf(this.#state) };
    this.#add(edit, [...this.#state.undoable, undo]);
  }

  undo(): void {
    const { undoable } = this.#state;
    const undo = undoable.at(-1);
    if (undo) this.#add(undo, undoable.slice(0, -1));
  }

  dropRefused(): void {
    const { revision } = this.#state.saved;
    this.#update({ unsaved: [], undoable: [], refusal: null, revision });
  }

  repeatRefused(): void {
    const changes = repeatable(this.#state.unsaved);
    this.dropRefused();
    for (const change of changes) {
      if (change.kind === "edit") this.edit(change);
      else this.#add({ ...change, restores: drawingOf(this.#state) }, this.#state.undoable);
    }
  }

  /** Retries by itself, except after an expired sign-in: call it again once that is renewed. */
  async flush(): Promise<void> {
    if (this.#isSending) return;
    this.#isSending = true;
    clearTimeout(this.#retryTimer);
    try {
      while (this.#state.unsaved[0] && !this.#state.refusal) {
        await this.#deliver(this.#state.unsaved[0]);
        this.#failures = 0;
      }
    } catch (error) {
      const obstacle = obstacleOf(error);
      this.#update({ obstacle });
      if (obstacle === "connection") {
        this.#retryTimer = setTimeout(() => void this.flush(), retryDelayMs(this.#failures++));
      }
    } finally {
      this.#isSending = false;
    }
  }

  async #deliver(change: Change): Promise<void> {
    const { revision } = this.#state;
    try {
      const saved = await (change.kind === "edit"
        ? this.#server.edit(change, revision)
        : this.#server.undo(change.edit.key, revision));
      const unsaved = this.#state.unsaved.slice(1);
      this.#update({ saved, revision: saved.revision, unsaved, obstacle: null });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const saved = error.status === 409 ? await this.#server.read() : this.#state.saved;
      this.#update({ saved, refusal: error.message, obstacle: null });
    }
  }

  #add(change: Change, undoable: readonly Undo[]): void {
    this.#update({ unsaved: [...this.#state.unsaved, change], undoable });
    void this.flush();
  }

  #update(changes: Partial<EditState>): void {
    this.#state = { ...this.#state, ...changes };
    for (const listener of this.#listeners) listener();
    const { unsaved, revision } = this.#state;
    if (unsaved.length === 0) this.#storage.removeItem(this.#itemName);
    else this.#storage.setItem(this.#itemName, JSON.stringify({ unsaved, revision }));
  }
}
