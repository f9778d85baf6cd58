import type { Schemas } from "@/api/client";

export type StrategyName = Schemas["Project"]["strategy"];

/** In the order offered. */
export const STRATEGIES: Record<StrategyName, { name: string; description: string }> = {
  guided: {
    name: "Guided",
    description:
      "Opens with the clips that the model finds hardest, then closes in on each change of phase.",
  },
  boundary: {
    name: "Boundary search",
    description: "Only closes in on each change of phase, with no opening clips.",
  },
  lrtd: {
    name: "Weakest dependency (LRTD)",
    description: "The clips whose frames depend on each other least, as in the LRTD paper.",
  },
  embedding: {
    name: "Least alike",
    description: "The clips whose frames look least like each other to the model.",
  },
  entropy: {
    name: "Least certain",
    description: "The clips whose phase the model is least sure of.",
  },
  random: { name: "Random", description: "Clips by chance: a baseline to compare against." },
  even: { name: "Evenly spaced", description: "Clips at equal distances along each operation." },
};
