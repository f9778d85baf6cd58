import { Outbox } from "./outbox";
import type { Request } from "./requests";
import { PrivateStorage } from "./storage";

export class MemoryStorage implements Storage {
  [name: string]: unknown;
  readonly items = new Map<string, string>();
  get length() {
    return this.items.size;
  }
  key(place: number) {
    return [...this.items.keys()][place] ?? null;
  }
  getItem(name: string) {
    return this.items.get(name) ?? null;
  }
  setItem(name: string, value: string) {
    this.items.set(name, value);
  }
  removeItem(name: string) {
    this.items.delete(name);
  }
  clear() {
    this.items.clear();
  }
}

/** Give two the same `local` to make them tabs of one browser. */
export function openTab(
  send: (request: Request, authorId: number) => Promise<unknown>,
  local: Storage = new MemoryStorage(),
  { userId = 1, session = new MemoryStorage() } = {},
) {
  const storage = new PrivateStorage(local, session);
  return { outbox: new Outbox(userId, storage, send), storage, session };
}
