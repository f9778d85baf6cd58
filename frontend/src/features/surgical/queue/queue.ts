import type { Schemas } from "@/api/client";
import type { Answer, Change, Question } from "./api";

type Lease = Schemas["Lease"];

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
}

export type QueueEvent =
  | Change
  | { kind: "lease"; lease: Lease; missed: readonly Change[] }
  | { kind: "refusal"; key: string };

/** Answers left unsaved by an earlier visit count as given, so they are not asked again. */
export function resumeQueue(unsaved: readonly Change[]): Queue {
  const empty: Queue = { hand: [], followUps: [], steps: [], lease: null, isExhausted: false };
  return unsaved.reduce(advance, empty);
}

export function advance(queue: Queue, event: QueueEvent): Queue {
  switch (event.kind) {
    case "lease":
      return takeLease(queue, event.lease, event.missed);
    case "answer":
      return takeAnswer(queue, event.answer);
    case "undo":
      return takeBack(queue, event.answer);
    case "refusal":
      return forget(queue, event.key);
  }
}

/** The question on screen stays whatever a lease says: the server takes a late answer too. */
function takeLease(queue: Queue, lease: Lease, missed: readonly Change[]): Queue {
  // It may list questions that the undo withdraws. Saving the undo brings another.
  if (queue.lease && missed.some(({ kind }) => kind === "undo")) return queue;
  const leasedIds = new Set(lease.clips.map(({ id }) => id));
  const kept = queue.hand.filter(({ id }, place) => place === 0 || leasedIds.has(id));
  const answered = queue.steps.map(({ answer }) => answer.clip);
  const knownIds = new Set([...kept, ...answered].map(({ id }) => id));
  const hand = [...kept, ...lease.clips.filter(({ id }) => !knownIds.has(id))];
  const followUps = lease.follow_ups.filter((each) =>
    hand.some(({ id }) => id === each.after_clip_id),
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
