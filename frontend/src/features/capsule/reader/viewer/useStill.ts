import { useEffect, useState, useSyncExternalStore } from "react";
import { loadPicture, type Media, mediaOf, stillUrl } from "@/api/media";
import type { Study } from "@/features/capsule/reader/study";
import type { Direction } from "@/features/capsule/reader/usePosition";

export const RETRY_MS = 2000;

const AHEAD_PLAYING = 40;
const AHEAD_PAUSED = 6;
/** A browser makes six requests at once; the rest are left for saving, and for a jump. */
const MOST_LOADING = 4;

/** The decoded pictures around one frame, loaded nearest first. */
class Stills {
  readonly #held = new Map<number, HTMLImageElement | "loading" | "failed">();
  #wanted: number[] = [];
  #loading = 0;
  #onChange: (() => void) | undefined;

  constructor(private readonly media: Media) {}

  subscribe = (onChange: () => void) => {
    this.#onChange = onChange;
    return () => this.want([]);
  };

  get = (frame: number) => this.#held.get(frame) ?? "loading";

  want(frames: number[]): void {
    this.#wanted = frames;
    for (const [frame, still] of this.#held) {
      if (still !== "loading" && !frames.includes(frame)) this.#held.delete(frame);
    }
    this.#loadMore();
  }

  #loadMore(): void {
    for (const [place, frame] of this.#wanted.entries()) {
      if (place > 0 && this.#loading >= MOST_LOADING) return;
      if (!this.#held.has(frame)) void this.#load(frame);
    }
  }

  async #load(frame: number): Promise<void> {
    this.#held.set(frame, "loading");
    this.#loading++;
    const still = await loadPicture(stillUrl(this.media, frame)).catch(() => "failed" as const);
    this.#loading--;
    this.#held.set(frame, still);
    this.#onChange?.();
    if (still === "failed") {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      if (this.#held.get(frame) === "failed") this.#held.delete(frame);
    }
    this.#loadMore();
  }
}

/** The frame's picture, with those that are likely to follow loaded ahead. */
export function useStill({ video, frames }: Study, frame: number, direction: Direction) {
  const [stills] = useState(() => new Stills(mediaOf(video)));

  useEffect(() => {
    const steps = Array.from(
      { length: direction ? AHEAD_PLAYING : AHEAD_PAUSED },
      (_, step) => step + 1,
    );
    const offsets = steps.flatMap((step) => (direction ? step * direction : [step, -step]));
    const around = [0, ...offsets].map((offset) => frame + offset);
    stills.want(around.filter((other) => other >= 0 && other < frames));
  }, [stills, frame, frames, direction]);

  return useSyncExternalStore(stills.subscribe, () => stills.get(frame));
}
