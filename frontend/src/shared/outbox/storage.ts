const SIGN_OUTS = "endoloop.sign-outs";
const ROOT = "endoloop.private.";

export const namesIn = (storage: Storage) =>
  Array.from({ length: storage.length }, (_, place) => storage.key(place) ?? "");

/**
 * What this browser keeps until someone signs out. An expired sign-in takes nothing away.
 *
 * Tabs see one another's writes late, so a tab may still write after another has signed out.
 * Each name therefore holds the number of sign-outs that its tab began with: a late item is read
 * by nobody, and is removed by its own tab or the next page to load.
 */
export class PrivateStorage {
  readonly #local: Storage;
  readonly #session: Storage;
  readonly #signOuts: number;
  /** What a full storage would not take. It can still be sent while the page is open. */
  readonly #overflow = new Map<string, string>();

  constructor(local: Storage, session: Storage) {
    this.#local = local;
    this.#session = session;
    this.#signOuts = this.#countSignOuts();
    this.#removeEnded((name) => name.startsWith(ROOT));
    // This tab may have been showing another site when the sign-out came.
    if (Number(session.getItem(SIGN_OUTS)) !== this.#signOuts) {
      session.clear();
      session.setItem(SIGN_OUTS, String(this.#signOuts));
    }
  }

  /** In any tab. From then on this holds nothing and takes nothing. */
  get isSignedOut(): boolean {
    return this.#countSignOuts() > this.#signOuts;
  }

  names(): string[] {
    if (this.isSignedOut) return [];
    const prefix = this.#fullName("");
    return [...namesIn(this.#local), ...this.#overflow.keys()]
      .filter((name) => name.startsWith(prefix))
      .map((name) => name.slice(prefix.length));
  }

  read<Value>(name: string): Value | undefined {
    const fullName = this.#fullName(name);
    const text = this.#overflow.get(fullName) ?? this.#local.getItem(fullName);
    return text === null ? undefined : JSON.parse(text);
  }

  write(name: string, value: unknown): void {
    if (this.isSignedOut) return;
    try {
      this.#local.setItem(this.#fullName(name), JSON.stringify(value));
      this.#overflow.delete(this.#fullName(name));
    } catch {
      this.#overflow.set(this.#fullName(name), JSON.stringify(value));
    }
  }

  remove(name: string): void {
    this.#overflow.delete(this.#fullName(name));
    this.#local.removeItem(this.#fullName(name));
  }

  signOut(): void {
    // A full storage must first make room for the count.
    for (const name of this.names()) this.remove(name);
    this.#local.setItem(SIGN_OUTS, String(this.#countSignOuts() + 1));
    this.clearIfSignedOut();
  }

  /** Of what others stored, only bare numbers stay: preferences, such as a speed. */
  clearIfSignedOut(): void {
    if (!this.isSignedOut) return;
    this.#session.clear();
    this.#removeEnded(
      (name) => name.startsWith(ROOT) || Number.isNaN(Number(this.#local.getItem(name))),
    );
  }

  /** Spares the work of whoever has signed in since. */
  #removeEnded(isPrivate: (name: string) => boolean): void {
    const current = `${ROOT}${this.#countSignOuts()}.`;
    for (const name of namesIn(this.#local)) {
      if (isPrivate(name) && !name.startsWith(current)) this.#local.removeItem(name);
    }
  }

  #countSignOuts(): number {
    return Number(this.#local.getItem(SIGN_OUTS));
  }

  #fullName(name: string): string {
    return `${ROOT}${this.#signOuts}.${name}`;
  }
}
