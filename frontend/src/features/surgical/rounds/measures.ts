import type { Schemas } from "@/api/client";
import type { Measure } from "@/shared/rounds/measures";

/** A model's overall figures, the floor last. */
export function measuresOf({ metrics }: Schemas["Model"]): Measure[] {
  if (metrics?.kind !== "surgical") return [];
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
