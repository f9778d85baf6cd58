import type { Schemas } from "@/api/client";
import { plural } from "@/shared/format";

import { rate, score } from "./measures";

type Model = Pick<Schemas["Model"], "active" | "comparison">;
type Kind = Schemas["Project"]["kind"];

const TERMS = {
  surgical: { measure: "Online accuracy", format: rate, videos: "operations", labels: "answers" },
  capsule: { measure: "AUC", format: score, videos: "studies with a lesion", labels: "verdicts" },
};

interface Statement {
  headline: string;
  detail: string;
}

export const isWorse = ({ comparison }: Model) =>
  !!comparison && comparison.after < comparison.before;

/** How a measured model stands against the one that was active when it was made. */
export function verdictOn(model: Model, kind: Kind): Statement {
  if (!model.comparison) {
    return {
      headline: "No earlier model to compare with",
      detail: "Later rounds are compared with whichever model is active then.",
    };
  }
  const { against_version, before, after, videos } = model.comparison;
  const other = `model ${against_version}`;
  const { measure, format } = TERMS[kind];
  const basis = kind === "surgical" ? plural(videos, "operation") : "validation studies";
  const detail = `${measure} is ${format(after)}, against ${format(before)} for ${other} on the same ${basis}.`;
  if (!isWorse(model)) {
    return { headline: after > before ? `Better than ${other}` : `Level with ${other}`, detail };
  }
  const outcome = model.active ? "but an admin made it active" : "so it did not become active";
  return { headline: `Worse than ${other}, ${outcome}`, detail };
}

const ADVICE_HEADLINES = {
  continue: "Continue",
  stop: "You can stop",
  too_few: "Too few to tell",
};

/** Whether another round is worth its answers. */
export function adviceOn(
  { advice, against_version, videos, p_value }: Schemas["Comparison"],
  kind: Kind,
): Statement {
  const terms = TERMS[kind];
  const p = (p_value ?? 1) < 0.001 ? "p < 0.001" : `p = ${p_value?.toFixed(3)}`;
  const test = `across ${videos} validation ${terms.videos} (paired test, ${p})`;
  const details = {
    continue: `The gain over model ${against_version} holds ${test}, so more ${terms.labels} are likely to help.`,
    stop: `There is no clear gain over model ${against_version} ${test}. More ${terms.labels} of the same kind may add little.`,
    too_few: `Telling a gain from chance takes 5 validation ${terms.videos}, and this comparison had ${videos}.`,
  };
  return { headline: ADVICE_HEADLINES[advice], detail: details[advice] };
}
