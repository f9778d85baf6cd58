import type { Schemas } from "@/api/client";

import { framesOf, merged, rangesOf } from "./ranges";

export type Review = Schemas["Review"];
export type Finding = Schemas["Finding"];
export type Dismissal = Schemas["Dismissal"];
export type LandmarkName = keyof Review["landmarks"];
export type Landmark = NonNullable<Review["landmarks"][LandmarkName]>;

/** Repeating any of them changes nothing, so each can be sent until it is acknowledged. */
export type Change =
  | { kind: "looking"; looking: Schemas["Looking"] }
  | { kind: "finding"; finding: Finding }
  | { kind: "dismissal"; dismissal: Dismissal }
  | { kind: "removal"; key: string }
  | { kind: "landmark"; name: LandmarkName; landmark: Landmark | null };

const without = <Item extends { key: string }>(items: Item[], key: string) =>
  items.filter((item) => item.key !== key);

export function applied(review: Review, change: Change): Review {
  switch (change.kind) {
    case "looking": {
      const { seen, seconds, reading_id } = change.looking;
      // The last report on one reading can follow the move to the next.
      const { place } = reading_id === review.reading_id ? change.looking : review;
      return { ...review, seen: merged([...review.seen, ...seen]), place, seconds };
    }
    case "finding": {
      const findings = [...without(review.findings, change.finding.key), change.finding];
      return { ...review, findings: findings.toSorted((one, other) => one.frame - other.frame) };
    }
    case "dismissal": {
      const others = without(review.dismissals, change.dismissal.key);
      return { ...review, dismissals: [...others, change.dismissal] };
    }
    case "removal":
      return {
        ...review,
        findings: without(review.findings, change.key),
        dismissals: without(review.dismissals, change.key),
      };
    case "landmark":
      return { ...review, landmarks: { ...review.landmarks, [change.name]: change.landmark } };
  }
}

export type Verdict = Exclude<Change, { kind: "looking" }>;

/** What takes a verdict back, given the review from before it. */
export function inverse(before: Review, verdict: Verdict): Verdict {
  if (verdict.kind === "landmark") {
    return { ...verdict, landmark: before.landmarks[verdict.name] ?? null };
  }
  const { key } =
    verdict.kind === "removal"
      ? verdict
      : verdict.kind === "finding"
        ? verdict.finding
        : verdict.dismissal;
  const finding = before.findings.find((one) => one.key === key);
  if (finding) return { kind: "finding", finding };
  const dismissal = before.dismissals.find((one) => one.key === key);
  return dismissal ? { kind: "dismissal", dismissal } : { kind: "removal", key };
}

/** Takes these frames out of the dismissals that speak for them, for a change of mind. */
export function withdrawals(review: Review, frames: number[]): Verdict[] {
  const withdrawn = new Set(frames);
  return review.dismissals.flatMap((dismissal): Verdict[] => {
    const all = dismissal.frames.flatMap(framesOf);
    const kept = all.filter((frame) => !withdrawn.has(frame));
    if (kept.length === all.length) return [];
    if (kept.length === 0) return [{ kind: "removal", key: dismissal.key }];
    return [{ kind: "dismissal", dismissal: { ...dismissal, frames: rangesOf(kept) } }];
  });
}
