import type { Assessment } from "./api";

export type Edits = Partial<Assessment>;

/** What one person typed into one report and the server does not have yet. It outlives the page. */
export function unsentEdits(userId: number, videoId: number) {
  const key = `endoloop.assessment.${userId}.${videoId}`;
  const read = (): Edits | null => JSON.parse(localStorage.getItem(key) ?? "null");
  return {
    key,
    read,
    add: (edits: Edits) => localStorage.setItem(key, JSON.stringify({ ...read(), ...edits })),
    /** Sends until nothing is left, as more may be typed meanwhile. */
    async deliver(send: (edits: Edits) => Promise<void>) {
      for (let edits = read(); edits; edits = read()) {
        await send(edits);
        if (JSON.stringify(read()) === JSON.stringify(edits)) localStorage.removeItem(key);
      }
    },
  };
}
