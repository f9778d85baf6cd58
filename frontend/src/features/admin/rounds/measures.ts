import type { Schemas } from "@/api/client";

export interface Measure {
  name: string;
  value: number | null;
  meaning: string;
  /** How it is written, if not as a percentage. */
  format?: (value: number) => string;
}

/** A model's overall figures, the two that matter most first. */
export function measuresOf(metrics: NonNullable<Schemas["Model"]["metrics"]>): Measure[] {
  if (metrics.kind === "capsule") {
    return [
      { name: "Sensitivity", value: metrics.sensitivity, meaning: "Abnormal segments flagged" },
      { name: "Specificity", value: metrics.specificity, meaning: "Normal segments not flagged" },
      {
        name: "AUC",
        value: metrics.auc,
        meaning: "Abnormal ranked above normal; 0.5 is chance",
        format: score,
      },
    ];
  }
  return [
    { name: "Online", value: metrics.accuracy, meaning: "Right phase, seeing only the past" },
    {
      name: "Whole video",
      value: metrics.whole_video_accuracy,
      meaning: "Right phase, seeing the whole operation",
    },
    {
      name: "Elapsed time alone",
      value: metrics.elapsed_time_accuracy,
      meaning: "The floor: a guess without the picture",
    },
  ];
}

export const score = (value: number) => value.toFixed(3);

export const figureOf = ({ value, format }: Measure) =>
  value !== null && format ? format(value) : rate(value);

export const rate = (value: number | null) =>
  value === null ? "not measured" : `${(value * 100).toFixed(1)}%`;
