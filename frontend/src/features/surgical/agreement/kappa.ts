import type { Schemas } from "@/api/client";
import { percent } from "@/shared/format";

/** With fewer pairs, one disagreement more or less can move kappa into another band. */
const ENOUGH_PAIRS = 30;

// Landis and Koch's bands (1977), each with its upper end.
const BANDS = [
  [0, "No better than chance"],
  [0.2, "Slight agreement"],
  [0.4, "Fair agreement"],
  [0.6, "Moderate agreement"],
  [0.8, "Substantial agreement"],
] as const;

export function readKappa(kappa: number, pairs: number): string {
  const shown = Number(kappa.toFixed(2));
  const band = BANDS.find(([upTo]) => shown <= upTo)?.[1] ?? "Almost perfect agreement";
  return pairs < ENOUGH_PAIRS ? `${band}, but on too few clips to rely on` : band;
}

/** Why there is no kappa yet. */
export function whatKappaNeeds(
  project: Pick<Schemas["Project"], "second_opinion_share">,
  pairs: number,
): string {
  if (pairs > 0) return "Kappa needs second opinions on more than one phase.";
  const share = project.second_opinion_share;
  if (share === 0) return "Second opinions are off. An admin can set their share under Settings.";
  return `${percent(share)} of answers go blind to another surgeon. Kappa appears once a second surgeon of this project has answered some of them under Label.`;
}
