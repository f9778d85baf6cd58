import { useWindowEvent } from "@mantine/hooks";
import { useCallback, useEffect, useEffectEvent, useRef } from "react";

import type { Schemas } from "@/api/client";
import { onLeaving } from "@/shared/leaving";

import { covers, rangesOf } from "@/features/capsule/review/ranges";
import type { Work } from "@/features/capsule/review/useReview";

const REPORT_MS = 2000;
const IDLE_AFTER_MS = 60_000;
const LONGEST_UNREPORTED_S = 20;

/** False in a hidden tab, and under a dialog. */
export const isPageInSight = () =>
  document.visibilityState === "visible" && !document.querySelector("[role=dialog]");

export type Progress = ReturnType<typeof useProgress>;

/** Collects the frames displayed, the place and the time spent, and reports them in batches. */
export function useProgress(work: Work, readingId: number, place: Schemas["Place"]) {
  const { review, canEdit } = work;
  const tally = useRef({
    /** Since the last report. */
    frames: new Set<number>(),
    /** Since the page opened, because the review shows a report only from the next render on. */
    allFrames: new Set<number>(),
    /** Those whose picture did not load, until it does. */
    failedFrames: new Set<number>(),
    seconds: 0,
    reportedPlace: place,
    activeAt: 0,
    isStopped: false,
  });
  const noteActivity = () => void (tally.current.activeAt = performance.now());

  const see = useCallback(
    (frame: number) => {
      if (!canEdit) return;
      tally.current.frames.add(frame);
      tally.current.allFrames.add(frame);
      tally.current.activeAt = performance.now();
    },
    [canEdit],
  );

  const noteLoad = useCallback((frame: number, outcome: "loaded" | "failed") => {
    tally.current.failedFrames[outcome === "failed" ? "add" : "delete"](frame);
  }, []);

  function report(leastSeconds = 1) {
    const { frames, seconds, reportedPlace, isStopped } = tally.current;
    const hasMoved = reportedPlace.frame !== place.frame || reportedPlace.view !== place.view;
    if (!canEdit || isStopped || !(frames.size > 0 || hasMoved || seconds >= leastSeconds)) return;
    const progress = { seen: rangesOf(frames), place, seconds: review.seconds + seconds };
    Object.assign(tally.current, { frames: new Set(), seconds: 0, reportedPlace: place });
    work.add({ kind: "progress", progress: { ...progress, reading_id: readingId } });
  }

  const onLeave = useEffectEvent(async () => report());
  const onTick = useEffectEvent(() => {
    const isActive = performance.now() - tally.current.activeAt < IDLE_AFTER_MS;
    if (canEdit && isActive && isPageInSight()) tally.current.seconds += REPORT_MS / 1000;
    report(LONGEST_UNREPORTED_S);
  });
  useEffect(() => {
    const timer = setInterval(onTick, REPORT_MS);
    return () => clearInterval(timer);
  }, []);
  useEffect(() => onLeaving(() => onLeave()), []);
  useWindowEvent("keydown", noteActivity);
  useWindowEvent("pointermove", noteActivity);

  return {
    see,
    noteLoad,
    hasFailed: (frame: number) => tally.current.failedFrames.has(frame),
    report: () => report(),
    hasSeen: (frame: number) => tally.current.allFrames.has(frame) || covers(review.seen, frame),
    /** A report that followed putting the study back would take it again. */
    setStopped: (isStopped: boolean) => void (tally.current.isStopped = isStopped),
  };
}
