import type { Schemas } from "@/api/client";
import type { StrategyName } from "@/features/surgical/strategies";
import { isBetween } from "@/shared/forms/numbers";

/** How a surgical project asks its surgeons, as a form holds it. */
interface Questions {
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
  opening_clips: isBetween(1, 500),
  second_opinion_percent: isBetween(0, 100, "From 0 to 100."),
};

export const questionsOf = (project: Schemas["Project"]): Questions => ({
  strategy: project.strategy,
  opening_clips: project.opening_clips,
  second_opinion_percent: Number((project.second_opinion_share * 100).toPrecision(6)),
  shows_guess: project.shows_guess,
  adjudicator_ids: project.adjudicators.map(({ id }) => id),
});

/** In a project's form. */
export type QuestionValues = Questions & { member_ids: number[] };

/** Whoever leaves the project stops adjudicating. */
export const toRequest = (values: QuestionValues) => ({
  strategy: values.strategy,
  opening_clips: values.opening_clips,
  second_opinion_share: values.second_opinion_percent / 100,
  shows_guess: values.shows_guess,
  adjudicator_ids: values.adjudicator_ids.filter((id) => values.member_ids.includes(id)),
});
