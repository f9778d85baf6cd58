/** What a surgeon does to a timeline, and how it looks until the server has resolved it. */
import type { Schemas } from "@/api/client";
import { type FrameRange, spanAt } from "@/shared/spans";

import { paint, type Span, within } from "./spans";

export type Drawing = Pick<Schemas["Timeline"], "labels" | "confirmed" | "to_recheck">;

export interface NewEdit {
  key: string;
  /** One, or for a confirmation all of the operation's. */
  spans: Span[];
  confirms: boolean;
  seconds: number;
  /** Made by a phase's key, it has joined the next phase and hidden the boundary between them. */
  hidesBoundary?: boolean;
}

export interface Edit extends NewEdit {
  videoId: number;
  /** What its frames showed before, for an undo that the server has yet to answer. */
  covered: Drawing;
}

export interface Change {
  kind: "edit" | "undo";
  edit: Edit;
}

export const rangeOf = ({ spans }: NewEdit): FrameRange => ({
  start_frame: spans[0]!.start_frame,
  end_frame: spans.at(-1)!.end_frame,
});

const sourceOf = (edit: NewEdit) => (edit.confirms ? "confirmed" : "edited");

export function editOver(drawing: Drawing, videoId: number, edit: NewEdit): Edit {
  const labels = within(drawing.labels, rangeOf(edit));
  const to_recheck = within(drawing.to_recheck, rangeOf(edit));
  return { ...edit, videoId, covered: { labels, confirmed: drawing.confirmed, to_recheck } };
}

export function applied<Shown extends Drawing>(drawing: Shown, { kind, edit }: Change): Shown {
  const { labels, confirmed, to_recheck }: Drawing =
    kind === "undo"
      ? edit.covered
      : {
          labels: edit.spans.map((span) => ({ ...span, source: sourceOf(edit) })),
          confirmed: edit.confirms,
          to_recheck: [],
        };
  return {
    ...drawing,
    labels: paint(drawing.labels, labels, rangeOf(edit)),
    confirmed,
    to_recheck: paint(drawing.to_recheck, to_recheck, rangeOf(edit)),
  };
}

/** Not one that was dropped, or that someone has since drawn over or confirmed. */
export function isShowing(drawing: Drawing, edit: Edit): boolean {
  const { start_frame, phase_id } = edit.spans[0]!;
  const label = spanAt(drawing.labels, start_frame);
  const isItsLabel = label?.phase_id === phase_id && label.source === sourceOf(edit);
  return isItsLabel && drawing.confirmed === edit.confirms;
}

/**
 * What is worth applying on top of a colleague's version.
 *
 * Not a confirmation: that covers every frame, so it would wipe out all that they did.
 */
export function repeatable(changes: readonly Change[]): Change[] {
  const isTakenBack = ({ key }: Edit) => changes.filter(({ edit }) => edit.key === key).length > 1;
  return changes.filter(
    ({ kind, edit }) => !isTakenBack(edit) && !(kind === "edit" && edit.confirms),
  );
}
