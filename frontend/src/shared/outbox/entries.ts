import type { Request } from "./requests";

/** A change as a screen hands it to the outbox. It must survive JSON. */
export interface NewEntry<Change = unknown> {
  /** Which screen's `change` it holds. */
  topic: string;
  videoId: number;
  /** What it is to its author: "Your answer for video01 at 4:05". */
  title: string;
  /** Sending it twice must store it once. */
  request: Request;
  /** For the screen, which shows it before the server has it. */
  change: Change;
  /**
   * What the request's `revision` counts, such as "timeline". If this tab's previous change to
   * that reaches a later revision, the request names that one; if it is refused, so is this.
   */
  revises?: string;
  /** How far storing it raises the revision, if by more than one. */
  raisesBy?: number;
  /** The path of the screen that offers its own ways on from a refusal. */
  page?: string;
  /** A pause before it is sent, in which more typing can replace it. */
  delayMs?: number;
}

export interface Entry<Change = unknown> extends NewEntry<Change> {
  key: string;
  /** In milliseconds, and later than any before it. */
  addedAt: number;
  /** The key of the previous change to what it `revises`. */
  after?: string;
}

export interface Refusal {
  reason: string;
  /** The server's, if the change was made on an older one. */
  revision?: number;
}

export type Refused<Change = unknown> = Entry<Change> & { refusal: Refusal };

export type Obstacle = "connection" | "sign-in" | null;

/** The changes of all of this browser's tabs, oldest first. */
export interface Unsaved<Change = unknown> {
  waiting: readonly Entry<Change>[];
  /** Each stays until its author discards it or sends it again. */
  refused: readonly Refused<Change>[];
  obstacle: Obstacle;
}

/** An entry's own storage item, and those that note what has become of it. */
export const ITEMS = ["entry", "sending", "refusal", "revision"] as const;
export type Item = (typeof ITEMS)[number];

export const itemName = (item: Item, userId: number, key = "") => `${item}.${userId}.${key}`;
