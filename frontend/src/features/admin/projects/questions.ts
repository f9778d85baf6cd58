import { isInRange } from "@mantine/form";

import type { Schemas } from "@/api/client";
import type { StrategyName } from "@/shared/strategies";

/** How a surgical project asks its surgeons, as a form holds it. */
export interface Questions {
  strategy: StrategyName;
  opening_clips: number;
  second_opinion_percent: number;
  shows_guess: boolean;
  adjudicator_ids: number[];
}

export const DEFAULT_QUESTIONS: Questions = {
  strategy: "guided",
  opening_clips: 5,
  second_opinion_percent: 10,
  shows_guess: false,
  adjudicator_ids: [],
};

export const QUESTION_RULES = {
  opening_clips: isInRange({ min: 1, max: 500 }, "From 1 to 500."),
  second_opinion_percent: isInRange({ min: 0, max: 100 }, "From 0 to 100."),
};

export const questionsOf = (project: Schemas["Project"]): Questions => ({
  strategy: project.strategy,
  opening_clips: project.opening_clips,
  second_opinion_percent: Math.round(project.second_opinion_share * 100),
  shows_guess: project.shows_guess,
  adjudicator_ids: project.adjudicators.map(({ id }) => id),
});

/** A form's values as the API takes them. Whoever leaves the project stops adjudicating. */
export function toRequest<Values extends Questions & { member_ids: number[] }>(values: Values) {
  const { second_opinion_percent, adjudicator_ids, ...rest } = values;
  return {
    ...rest,
    second_opinion_share: second_opinion_percent / 100,
    adjudicator_ids: adjudicator_ids.filter((id) => values.member_ids.includes(id)),
  };
}
