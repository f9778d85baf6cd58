import { Checkbox } from "@mantine/core";
import { lazy } from "react";

import { plural } from "@/shared/format";
import { NumberField } from "@/shared/forms/NumberField";
import { isBetween } from "@/shared/forms/numbers";
import type { FieldsProps, Rounds } from "@/shared/kinds";
import { useProject } from "@/shared/project";
import { inLine, rate } from "@/shared/rounds/measures";

import { OPENINGS, selectionOf } from "./clips/openings";
import { measuresOf } from "./measures";

interface Values {
  budget: number;
  avoid_overlap: boolean;
}

export const rounds: Rounds = {
  purpose:
    "Retrains on every label so far, pre-labels the operations, and renews the questions for unfinished ones. Labelling goes on meanwhile.",
  form: {
    initialValues: (): Values => ({ budget: 20, avoid_overlap: true }),
    rules: { budget: isBetween(1, 100_000) },
    toRequest: ({ budget, avoid_overlap }: Values) => ({ budget, avoid_overlap }),
    Fields,
  },
  terms: {
    measure: "Online accuracy",
    format: rate,
    basis: (videos) => plural(videos, "operation"),
    videos: "operations",
    labels: "answers",
  },
  outcomeOf: ({ clips_queued }) =>
    clips_queued === null ? null : `${plural(clips_queued, "clip")} queued`,
  summaryOf: (model) => inLine(measuresOf(model).slice(0, -1)),
  factsOf: (round, model) => ({
    Examples: plural(model.examples, "labelled clip"),
    Effort: `${plural(model.answers, "answer")} in ${model.minutes.toFixed(1)} minutes`,
    Selection: selectionOf(round, model),
  }),
  Progress: lazy(() => import("./Progress")),
  Results: lazy(() => import("./Results")),
};

function Fields({ field }: FieldsProps<Values>) {
  const opening = OPENINGS[useProject().strategy];
  if (!opening) return null;
  return (
    <>
      <NumberField label="Clips to queue" w={140} {...field("budget")} />
      {opening.avoidsOverlap && (
        <Checkbox
          label="Leave out overlapping clips"
          description="Skips a clip that overlaps one picked or answered."
          {...field("avoid_overlap", { type: "checkbox" })}
        />
      )}
    </>
  );
}
