import { type Masks, withdrawalOf } from "@/shared/news/feed";
import type { Answer, Change, Lease, Question } from "./api";

export interface Withdrawal {
  videoName: string;
  why: "masked" | "erased" | "confirmed";
}

interface Step {
  answer: Answer;
  /** What else was in hand. Anything that came later may have followed from the answer. */
  otherIds: number[];
}

/** What the surgeon has done and will be asked, which runs ahead of what the server knows. */
export interface Queue {
  /** The first is on screen. */
  hand: Question[];
  followUps: Lease["follow_ups"];
  /** Oldest first. */
  steps: Step[];
  /** The latest. */
  lease: Lease | null;
  /** Whether the server, knowing every answer, had nothing to ask. */
  isExhausted: boolean;
  /** Answers that have left `steps` with their operation, and can no longer be undone. */
  finalAnswers: number;
  masks: Masks;
  /** When each operation was heard to be confirmed, on the clock of a lease's `askedAt`. */
  confirmedAt: Readonly<Record<number, number>>;
  /** What took the question from the screen. Told until the next answer. */
  withdrawal: Withdrawal | null;
  /** Whether that has only just happened, so that nothing is asked yet. */
  isInterrupted: boolean;
}

export type QueueEvent =
  | Change
  | { kind: "lease"; lease: Lease; missed: readonly Change[] }
  | { kind: "refusal"; key: string }
  | { kind: "masks"; masks: Masks }
  | { kind: "confirmed"; videoId: number; at: number }
  | { kind: "resumed" };

export const EMPTY_QUEUE: Queue = {
  hand: [],
  followUps: [],
  steps: [],
  lease: null,
  isExhausted: false,
  finalAnswers: 0,
  masks: {},
  confirmedAt: {},
  withdrawal: null,
  isInterrupted: false,
};

/** Whatever brings a clip, be it a late lease or an undo, none from under an old mask is kept. */
export function advance(queue: Queue, event: QueueEvent): Queue {
  const next = apply(queue, event);
  return without(next, (clip) => withdrawalOf(next.masks, clip) !== null);
}

/** The question just answered keeps the screen until the server has chosen the next. */
export function questionOnScreen({ hand, steps, masks, isExhausted, isInterrupted }: Queue) {
  const question = hand[0] ?? (isExhausted ? undefined : steps.at(-1)?.answer.clip);
  return question && !isInterrupted && !withdrawalOf(masks, question) ? question : undefined;
}

/** What may be asked after the question on screen, the soonest and likeliest first, each once. */
export function upcoming({ hand, followUps }: Queue): Question[] {
  const questions = [...hand.slice(1), ...followUps.map(({ question }) => question)];
  return [...new Map(questions.map((each) => [each.id, each])).values()];
}

function apply(queue: Queue, event: QueueEvent): Queue {
  switch (event.kind) {
    case "lease":
      return takeLease(queue, event.lease, event.missed);
    case "answer":
      return takeAnswer(queue, event.answer);
    case "undo":
      return takeBack(queue, event.answer);
    case "refusal":
      return forget(queue, event.key);
    case "masks":
      return { ...withdraw(queue, (clip) => withdrawalOf(event.masks, clip)), masks: event.masks };
    case "confirmed": {
      const confirmedAt = { ...queue.confirmedAt, [event.videoId]: event.at };
      // A second opinion is still wanted: it measures agreement, and may raise a dispute.
      const why = ({ video_id, blind }: Question) =>
        video_id === event.videoId && !blind ? "confirmed" : null;
      return withdraw({ ...queue, confirmedAt }, why);
    }
    case "resumed":
      return { ...queue, isInterrupted: false };
  }
}

function without(queue: Queue, isGone: (clip: Question) => boolean): Queue {
  return {
    ...queue,
    hand: queue.hand.filter((clip) => !isGone(clip)),
    followUps: queue.followUps.filter(({ question }) => !isGone(question)),
  };
}

function withdraw(queue: Queue, whyGone: (clip: Question) => Withdrawal["why"] | null): Queue {
  // An answer about a masked operation can still be undone: a lease then brings its clip.
  const steps = queue.steps.filter(({ answer }) => (whyGone(answer.clip) ?? "masked") === "masked");
  const shown = questionOnScreen(queue);
  const why = shown && whyGone(shown);
  return {
    ...without(queue, (clip) => whyGone(clip) !== null),
    steps,
    finalAnswers: queue.finalAnswers + queue.steps.length - steps.length,
    ...(why && { withdrawal: { videoName: shown.video_name, why }, isInterrupted: true }),
  };
}

/** The question on screen stays whatever a lease says: the server takes a late answer too. */
function takeLease(queue: Queue, lease: Lease, missed: readonly Change[]): Queue {
  // It may list questions that the undo withdraws. Saving the undo brings another.
  if (queue.lease && missed.some(({ kind }) => kind === "undo")) return queue;
  const leasedIds = new Set(lease.clips.map(({ id }) => id));
  const kept = queue.hand.filter(({ id }, place) => place === 0 || leasedIds.has(id));
  const answered = queue.steps.map(({ answer }) => answer.clip);
  const knownIds = new Set([...kept, ...answered].map(({ id }) => id));
  const isOpen = ({ video_id, blind }: Question) =>
    blind || lease.askedAt >= (queue.confirmedAt[video_id] ?? 0);
  const hand = [...kept, ...lease.clips.filter((clip) => isOpen(clip) && !knownIds.has(clip.id))];
  // One that opens the next operation may have been reached, or confirmed, meanwhile.
  const followUps = lease.follow_ups.filter(
    ({ after_clip_id: afterId, question }) =>
      hand.some(({ id }) => id === afterId) && isOpen(question) && !knownIds.has(question.id),
  );
  // A lease that lists an answered clip crossed with its answer, which may yet lead on.
  const isExhausted = [hand, lease.clips, missed].every(({ length }) => length === 0);
  return { ...queue, hand, followUps, lease, isExhausted };
}

function takeAnswer(queue: Queue, answer: Answer): Queue {
  const { clip, phaseId, isBoundary } = answer;
  const others = queue.hand.filter(({ id }) => id !== clip.id);
  const followUp = queue.followUps.find(
    (each) =>
      each.after_clip_id === clip.id &&
      (clip.filmstrip ? isBoundary : each.if_phase_id === phaseId),
  );
  return {
    ...queue,
    hand: followUp ? [followUp.question, ...others] : others,
    followUps: queue.followUps.filter((each) => each.after_clip_id !== clip.id),
    withdrawal: null,
    steps: [...queue.steps, { answer, otherIds: others.map(({ id }) => id) }],
  };
}

function takeBack(queue: Queue, { key, clip }: Answer): Queue {
  const otherIds = queue.steps.find(({ answer }) => answer.key === key)?.otherIds ?? [];
  return {
    ...forget(queue, key),
    hand: [clip, ...queue.hand.filter(({ id }) => otherIds.includes(id))],
    followUps: [],
    isExhausted: false,
  };
}

function forget(queue: Queue, key: string): Queue {
  return { ...queue, steps: queue.steps.filter(({ answer }) => answer.key !== key) };
}
