import { makeZip, predictLength } from "client-zip";

import type { Sendable } from "@/api/upload";

/** A zip that is made as it is sent, so that only the piece in transit is in memory. */
export function zipOf(name: string, files: File[]): Sendable {
  // The same files must give the same bytes after a reload, in whatever order they were listed.
  const sorted = files.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  let held = new Blob();
  let heldFrom = 0;

  async function slice(start: number, end: number): Promise<Blob> {
    if (!reader || start < heldFrom) {
      [reader, held, heldFrom] = [makeZip(sorted).getReader(), new Blob(), 0];
    }
    let pieces: BlobPart[] = [held];
    for (let reached = heldFrom + held.size; reached < end;) {
      const { value } = await reader.read();
      if (!value) break;
      reached += value.length;
      if (reached <= start) [pieces, heldFrom] = [[], reached];
      else pieces.push(value as Uint8Array<ArrayBuffer>);
    }
    [held, heldFrom] = [new Blob(pieces).slice(start - heldFrom), start];
    return held.slice(0, end - start);
  }

  const lastModified = files.reduce((latest, file) => Math.max(latest, file.lastModified), 0);
  return { name, size: Number(predictLength(sorted)), lastModified, slice };
}
