import { plural } from "@/shared/format";
import type { Finding } from "@/features/capsule/review/changes";
import { hint } from "@/features/capsule/reader/hint";
import type { Reader } from "@/features/capsule/reader/useReader";

/** Further off, the finding is another lesion, and every frame up to it would be learnt as one. */
const REACH_FRAMES = 50;

/** The nearest finding that can start, or end, at this frame, as that leaves it. */
export function withExtent(findings: Finding[], end: "first" | "last", frame: number) {
  if (end === "first") {
    const next = findings.find((finding) => finding.frame >= frame);
    if (next && next.start_frame - frame <= REACH_FRAMES) return { ...next, start_frame: frame };
  } else {
    const last = findings.findLast((finding) => finding.frame <= frame);
    if (last && frame - last.end_frame < REACH_FRAMES) return { ...last, end_frame: frame + 1 };
  }
  return undefined;
}

export function setExtent({ work, position, verdicts }: Reader, end: "first" | "last") {
  const finding = withExtent(work.review.findings, end, position.place.frame);
  if (finding) {
    verdicts.saveFinding(finding);
    const length = plural(finding.end_frame - finding.start_frame, "frame");
    hint(`The finding at frame ${finding.frame} now spans ${length}.`);
  } else {
    const side = end === "first" ? "after" : "before";
    hint(`No finding within ${REACH_FRAMES} frames ${side} this one. Add it first.`);
  }
}
