import type { Sendable } from "@/api/upload";
import { plural } from "@/shared/format";

import { zipOf } from "./zipping";

const PICTURE = /\.(bmp|jpe?g|png|tiff?|webp)$/i;
const FOOTAGE = /\.(asf|avi|dv|flv|m2ts|m4v|mkv|mov|mp4|mpe?g|mts|mxf|ogv|ts|vob|webm|wmv|zip)$/i;

/** A video, or a part of one: a file, or the pictures of one folder. */
export type Source = { name: string } & ({ file: File } | { frames: File[] });

/** A dropped file has a `path`; one from the folder picker has a `webkitRelativePath`. */
type ChosenFile = File & { path?: string };

function folderOf(file: ChosenFile): string {
  const parts = (file.webkitRelativePath || file.path || "").split("/");
  return parts
    .slice(0, -1)
    .filter((part) => part && part !== ".")
    .join("/");
}

/** Files chosen one by one are all taken; the notes and thumbnails that lie in folders are not. */
export function findSources(files: ChosenFile[]): Source[] {
  const sources: Source[] = [];
  const folders = new Map<string, File[]>();
  for (const file of files.filter(({ name }) => !name.startsWith("."))) {
    const folder = folderOf(file);
    if (PICTURE.test(file.name)) {
      if (!folders.has(folder)) folders.set(folder, []);
      folders.get(folder)!.push(file);
    } else if (!folder || FOOTAGE.test(file.name)) {
      sources.push({ name: file.name.replace(/\.[^.]+$/, ""), file });
    }
  }
  for (const [folder, frames] of folders) {
    sources.push({ name: folder.split("/").at(-1) || "Frames", frames });
  }
  return sources.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
}

export const titleOf = (source: Source) =>
  "file" in source ? source.file.name : `${source.name}: ${plural(source.frames.length, "frame")}`;

export function asOneFile(source: Source): Sendable {
  return "file" in source ? source.file : zipOf(`${source.name}.zip`, source.frames);
}
