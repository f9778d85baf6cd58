import type { Schemas } from "@/api/client";
import type { FrameRange } from "@/shared/spans";

type Span = Schemas["Span"];
/** Where the prediction differs from a label. Unlabelled frames are no mistake. */
export function mistakes(truth: Span[], predicted: Span[]): FrameRange[] {
  return truth.flatMap((label) =>
    predicted
      .filter(({ phase_id }) => phase_id !== label.phase_id)
      .map((guess) => ({
        start_frame: Math.max(guess.start_frame, label.start_frame),
        end_frame: Math.min(guess.end_frame, label.end_frame),
      }))
      .filter(({ start_frame, end_frame }) => start_frame < end_frame),
  );
}
