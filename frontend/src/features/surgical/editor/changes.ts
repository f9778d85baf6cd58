/** What a surgeon does to a timeline, and how it looks before the server has replied. */
import type { Schemas } from "@/api/client";

import { cutOut, paint, type Span } from "./spans";

export type Drawing = Pick<Schemas["Timeline"], "labels" | "confirmed" | "to_recheck">;

export interface Edit {
  kind: "edit";
  key: string;
  spans: Span[];
  confirms: boolean;
  seconds: number;
}

export interface Undo {
  kind: "undo";
  edit: Edit;
  restores: Drawing;
}

export type Change = Edit | Undo;

export function applied(drawing: Drawing, change: Change): Drawing {
  if (change.kind === "undo") return change.restores;
  const source = change.confirms ? "confirmed" : "edited";
  return {
    labels: change.spans.reduce((all, span) => paint(all, { ...span, source }), drawing.labels),
    confirmed: change.confirms,
    to_recheck: change.spans.reduce(cutOut<Span>, drawing.to_recheck),
  };
}

/**
 * What is worth applying on top of a colleague's version.
 *
 * Not a confirmation: that covers every frame, so it would wipe out all that they did.
 */
export function repeatable(changes: readonly Change[]): Change[] {
  const keys = changes.map((change) => (change.kind === "undo" ? change.edit : change).key);
  const isTakenBack = (key?: string) => keys.filter((each) => each === key).length > 1;
  return changes.filter(
    (change, place) => !isTakenBack(keys[place]) && !(change.kind === "edit" && change.confirms),
  );
}
