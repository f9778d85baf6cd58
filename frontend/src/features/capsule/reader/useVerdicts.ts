import { useState } from "react";
import type { Schemas } from "@/api/client";
import { newKey } from "@/shared/delivery";
import { holds } from "@/shared/spans";
import {
  type Dismissal,
  type Finding,
  inverse,
  type Landmark,
  type LandmarkName,
  type Verdict,
  withdrawals,
} from "./changes";
import { rangesOf } from "./ranges";
import type { Looking } from "./useLooking";
import type { Position } from "./usePosition";
import type { Work } from "./useReview";

interface Step {
  undo: Verdict[];
  place: Schemas["Place"];
}

/** What a physician can say about a study, each of which can be undone. */
export function useVerdicts({ queue, review }: Work, looking: Looking, position: Position) {
  const [steps, setSteps] = useState<Step[]>([]);
  const [editedKey, edit] = useState<string | null>(null);

  function give(...verdicts: Verdict[]) {
    // First, because a dismissal speaks only for frames that the server knows were displayed.
    looking.report();
    const undo = verdicts.map((verdict) => inverse(review, verdict)).toReversed();
    setSteps((before) => [...before, { undo, place: position.place }]);
    for (const verdict of verdicts) queue.add(verdict);
  }

  const saveFinding = (finding: Finding) =>
    give({ kind: "finding", finding: { ...finding, source: "reviewed" } });

  const findingAt = (frame: number) => review.findings.findLast((one) => holds(one, frame));

  return {
    /** The finding whose form is open. */
    edited: review.findings.find((finding) => finding.key === editedKey),
    edit,
    findingAt,
    saveFinding,
    addFinding(frame: number) {
      const key = newKey();
      const details = {
        type_id: null,
        grade: null,
        note: "",
        revision: 0,
        source: "reviewed",
      } as const;
      saveFinding({ key, frame, start_frame: frame, end_frame: frame + 1, ...details });
      edit(key);
    },
    removeFinding: ({ key }: Finding) => give({ kind: "removal", key }),
    dismiss(kind: Dismissal["kind"], frames: number[]) {
      const dismissal = { key: newKey(), kind, frames: rangesOf(frames) };
      give(...withdrawals(review, frames), { kind: "dismissal", dismissal });
    },
    setLandmark: (name: LandmarkName, landmark: Landmark | null) =>
      give({ kind: "landmark", name, landmark }),
    canUndo: steps.length > 0,
    undo() {
      const step = steps.at(-1);
      if (!step) return;
      setSteps(steps.slice(0, -1));
      edit(null);
      for (const verdict of step.undo) queue.add(verdict);
      position.go(step.place);
    },
  };
}
