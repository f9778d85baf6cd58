import type { Schemas } from "@/api/client";

import type { Measure } from "./measures";

type Round = Schemas["Round"];
type Model = Schemas["Model"];

export interface Point {
  round: number;
  x: number;
  measures: Measure[];
}

/** The measured rounds along an axis, from newest first. Of those at one place, the latest. */
export function pointsOf(
  rounds: Round[],
  measuresOf: (model: Model) => Measure[],
  place: (model: Model) => number,
): Point[] {
  const points = new Map<number, Point>();
  for (const { number, model } of rounds.toReversed()) {
    if (model?.metrics) {
      const x = place(model);
      points.set(x, { round: number, x, measures: measuresOf(model) });
    }
  }
  return [...points.values()].toSorted((a, b) => a.x - b.x);
}
