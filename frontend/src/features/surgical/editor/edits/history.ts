/** A surgeon's edits, oldest first: what Undo takes back, and what a second key corrects. */
import { holds, spanAt } from "@/shared/spans";

import { type Edit, type NewEdit, rangeOf } from "./changes";
import { boundariesOf, type Span } from "./spans";

/** About 400 kB. The browser's storage is small, and unsent changes need it more. */
const MOST_SPANS_KEPT = 3000;

/** The newest edits that fit, and always the last. */
export function trimmed(history: readonly Edit[]): Edit[] {
  let spans = 0;
  const lastTooMany = history.findLastIndex(
    (edit) => (spans += edit.spans.length + edit.covered.labels.length) > MOST_SPANS_KEPT,
  );
  return history.slice(Math.min(lastTooMany + 1, history.length - 1));
}

/**
 * What a phase's key draws: from this frame to the next boundary, or the end.
 *
 * A wrong key that is the next phase's hides that boundary. It still stops the key that follows,
 * and any key at the same frame, or the correction would run on through the next phase.
 */
export function fromHereOn(
  { runs, frames, history }: { runs: readonly Span[]; frames: number; history: readonly Edit[] },
  frame: number,
  phaseId: number,
): Pick<NewEdit, "spans" | "hidesBoundary"> {
  let end = boundariesOf(runs, frames).find((boundary) => boundary > frame) ?? frames;
  const under = history.findLast((edit) => holds(rangeOf(edit), frame));
  if (under?.hidesBoundary && (under === history.at(-1) || rangeOf(under).start_frame === frame)) {
    end = Math.min(end, rangeOf(under).end_frame);
  }
  return {
    spans: [{ start_frame: frame, end_frame: end, phase_id: phaseId }],
    hidesBoundary: spanAt(runs, end)?.phase_id === phaseId,
  };
}
