import type { Schemas } from "@/api/client";
import { clock } from "@/shared/format";
import { phaseName } from "@/features/surgical/phases";
import type { Footage } from "@/shared/player/footage";
import type { Label, Span } from "./spans";

export const SOURCE_NAMES: Record<Label["source"], string> = {
  confirmed: "Confirmed",
  edited: "Drawn",
  imported: "Imported",
  answered: "Answered",
  second_opinion: "Second opinion",
  adjudicated: "Adjudicated",
  spread: "Spread",
  predicted: "Predicted",
};

export function describeSpan(project: Schemas["Project"], footage: Footage, span: Span): string {
  const times = [span.start_frame, span.end_frame].map((frame) => clock(footage.timeOf(frame)));
  return `${phaseName(project, span.phase_id)}, ${times.join(" to ")}`;
}
