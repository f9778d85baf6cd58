import { clamp } from "@mantine/hooks";

/** The stretch of the operation that the ruler, filmstrip and tracks show. */
export interface View {
  startS: number;
  lengthS: number;
}

const SHORTEST_S = 2;
const TICK_STEPS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];

export function panned(view: View, durationS: number, byS: number): View {
  return { ...view, startS: clamp(view.startS + byS, 0, durationS - view.lengthS) };
}

/** `anchorS` stays where it is on screen. */
export function zoomed(view: View, durationS: number, factor: number, anchorS: number): View {
  const lengthS = clamp(view.lengthS / factor, SHORTEST_S, durationS);
  const byS = (anchorS - view.startS) * (1 - lengthS / view.lengthS);
  return panned({ ...view, lengthS }, durationS, byS);
}

export function centred(view: View, durationS: number, timeS: number): View {
  return panned(view, durationS, timeS - view.lengthS / 2 - view.startS);
}

/** Where a time lies across the view: from 0 to 1 when it is in sight. */
export const shareOf = (view: View, timeS: number) => (timeS - view.startS) / view.lengthS;

export const isInSight = (view: View, timeS: number) => Math.abs(shareOf(view, timeS) - 0.5) <= 0.5;

/** The starts of the cells that the view touches, in a grid of `stepS`. */
export function gridOf({ startS, lengthS }: View, stepS: number): number[] {
  const first = Math.floor(startS / stepS);
  const length = Math.ceil((startS + lengthS) / stepS) - first;
  return Array.from({ length }, (_, place) => (first + place) * stepS);
}

export const tickStepS = (view: View, mostTicks: number) =>
  TICK_STEPS_S.find((stepS) => view.lengthS / stepS <= mostTicks) ?? view.lengthS;

export const cssShare = (share: number) => `${share * 100}%`;

/** The position of a stretch of time, cut to the view so that its text stays in sight. */
export function placed(view: View, startS: number, endS: number) {
  const [left, right] = [Math.max(shareOf(view, startS), 0), Math.min(shareOf(view, endS), 1)];
  return left < right ? { left: cssShare(left), width: cssShare(right - left) } : undefined;
}
