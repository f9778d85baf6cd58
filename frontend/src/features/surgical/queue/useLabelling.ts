import { useThrottledCallback } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useReducer, useRef, useSyncExternalStore } from "react";

import { newKey } from "@/shared/delivery";
import { onLeaving } from "@/shared/leaving";
import { releaseLease, sendChange, TIMELINES, useLease, type Change, type Statement } from "./api";
import { Outbox, type Refusal } from "./outbox";
import { advance, resumeQueue } from "./queue";
import { describeRefusal } from "./wording";

/** A timeline costs the server nearly as much as an answer, so quick answers share one. */
const TIMELINE_EVERY_MS = 4000;

// An outbox outlives the page, so that it goes on sending after the surgeon has moved on.
const outboxes = new Map<number, Outbox>();

function outboxOf(userId: number): Outbox {
  const outbox =
    outboxes.get(userId) ??
    new Outbox(userId, localStorage, (change) => sendChange(change, userId));
  outboxes.set(userId, outbox);
  return outbox;
}

/** While the screen is closed, nothing else would say that one of its last answers was refused. */
function warnOfRefusal(refusal: Refusal): void {
  notifications.show({
    message: describeRefusal(refusal),
    color: "red",
    autoClose: false,
    closeButtonProps: { "aria-label": "Close" },
  });
}

const stopWarning = new WeakMap<Outbox, () => void>();

/** Joins the queue on screen to the lease that fills it and the outbox that saves it. */
export function useLabelling(projectId: number, userId: number) {
  const queryClient = useQueryClient();
  const outbox = outboxOf(userId);
  const saving = useSyncExternalStore(outbox.subscribe, outbox.getState);
  const [queue, dispatch] = useReducer(advance, saving.unsaved, (unsaved) =>
    resumeQueue(unsaved.filter((change) => change.answer.projectId === projectId)),
  );
  const lease = useLease(projectId, userId, queue.hand.length === 0);
  const { data: leased, dataUpdatedAt: leasedAt, refetch: topUp } = lease;
  const clip = queue.hand.at(0);
  const lastAnswer = queue.steps.at(-1)?.answer;
  const refreshTimelines = useThrottledCallback(
    () => void queryClient.invalidateQueries({ queryKey: TIMELINES }),
    TIMELINE_EVERY_MS,
  );

  useEffect(() => {
    // Saving a change restarts the request, so the unsaved ones are all that a lease has missed.
    if (leased) dispatch({ kind: "lease", lease: leased, missed: outbox.getState().unsaved });
    // Only now, so that the next question never waits behind the timeline.
    refreshTimelines();
    // A fresh lease shows that the connection and the sign-in work again.
    void outbox.flush();
  }, [leased, leasedAt, outbox, refreshTimelines]);

  // Leaving an operation may have finished it, which is worth telling at once.
  const leasedVideoId = leased?.clips[0]?.video_id;
  useEffect(() => {
    void queryClient.invalidateQueries({ queryKey: TIMELINES });
  }, [leasedVideoId, queryClient]);

  useEffect(() => {
    stopWarning.get(outbox)?.();
    const stop = outbox.watchRefusals(({ change }) =>
      dispatch({ kind: "refusal", key: change.answer.key }),
    );
    return () => {
      stop();
      stopWarning.set(outbox, outbox.watchRefusals(warnOfRefusal));
    };
  }, [outbox]);

  useEffect(() => {
    let waiting = outbox.getState().unsaved.length;
    return outbox.subscribe(() => {
      const { length } = outbox.getState().unsaved;
      if (length < waiting) void topUp();
      waiting = length;
    });
  }, [outbox, topUp]);

  useEffect(
    () =>
      onLeaving(async () => {
        // The server would offer a clip to a colleague while its answer is still on the way.
        if (outbox.getState().unsaved.length === 0) await releaseLease(projectId);
      }),
    [outbox, projectId],
  );

  const shownAt = useRef(0);
  useEffect(() => {
    shownAt.current = performance.now();
  }, [clip?.id]);

  function apply(change: Change) {
    outbox.add(change);
    dispatch(change);
  }

  function answer(statement: Statement) {
    if (!clip) return;
    const seconds = Math.round(performance.now() - shownAt.current) / 1000;
    apply({
      kind: "answer",
      answer: { key: newKey(), projectId, clip, seconds, ...statement },
    });
  }

  function undo() {
    if (lastAnswer) apply({ kind: "undo", answer: lastAnswer });
  }

  return { queue, lease, saving, answer, undo, dismissRefusals: () => outbox.dismissRefusals() };
}
