import { useEffect, useMemo, useState } from "react";

import type { Schemas } from "@/api/client";
import type { Entry } from "@/shared/outbox/entries";
import { useOutbox } from "@/shared/outbox/useOutbox";
import { useUser } from "@/shared/session";

import { fetchReview, requestFor } from "./api";
import { applied, type Change, changesNothing, type Review, subjectOf } from "./changes";
import { merged } from "./ranges";
import { useSaved } from "./useSaved";

const CHANGE_NAMES: Record<Change["kind"], string> = {
  progress: "progress",
  finding: "finding",
  dismissal: "verdict",
  removal: "deletion",
  landmark: "landmark",
};

export const useSavedReview = (video: Schemas["Video"]) =>
  useSaved<Review, Change>(video, "review", fetchReview, applied);

export type SavedReview = ReturnType<typeof useSavedReview>;
export type Work = ReturnType<typeof useReview>;

/** The review with its waiting changes applied, and the means to add to them. */
export function useReview(video: Schemas["Video"], { query, unsaved }: SavedReview) {
  const user = useUser();
  const outbox = useOutbox();
  const { data: saved, refetch } = query;
  const { waiting, refused } = unsaved;
  const review = useMemo(
    () => waiting.reduce((before, { change }) => applied(before, change), saved!),
    [saved, waiting],
  );

  // Displaying a free study takes it. A page that was left open must not take one that is given up.
  const { holder } = review;
  const [wasHeld, setWasHeld] = useState(false);
  if (holder && !wasHeld) setWasHeld(true);
  const isMine = holder ? holder.id === user.id : user.role === "physician" && !wasHeld;

  const lastRefusedKey = refused.at(-1)?.key;
  useEffect(() => {
    if (lastRefusedKey) void refetch();
  }, [lastRefusedKey, refetch]);
  // Progress matters only to the verdicts that rest on it.
  useEffect(() => {
    const isProgress = refused.every(({ change }) => change.kind === "progress");
    if (refused.length > 0 && isProgress) outbox.discard(refused);
  }, [refused, outbox]);

  function post(change: Change, after: Review, replaced?: Entry) {
    const hasRevision = change.kind !== "progress" && change.kind !== "dismissal";
    const entry = {
      topic: "review",
      videoId: video.id,
      title: `Your ${CHANGE_NAMES[change.kind]} for patient ${video.patient_code}`,
      page: `/projects/${video.project_id}/studies/${video.id}`,
      request: requestFor(change, after),
      revises: hasRevision ? subjectOf(change) : undefined,
      change,
    };
    outbox.add(entry, replaced);
  }

  /** Returns the review as the change leaves it, for the next one of the same key press. */
  function add(change: Change, before = review): Review {
    const after = applied(before, change);
    if (change.kind !== "progress") {
      if (changesNothing(before, change)) return before;
      post(change, after);
      return after;
    }
    // An hour offline is one report, not a thousand.
    const last = outbox.replaceable(video.id) as Entry<Change | null> | undefined;
    const earlier = last?.change?.kind === "progress" ? last.change.progress : undefined;
    const seen = merged([...(earlier?.seen ?? []), ...change.progress.seen]);
    post({ ...change, progress: { ...change.progress, seen } }, after, earlier && last);
    return after;
  }

  return {
    review,
    unsaved,
    canEdit: isMine && review.state !== "signed",
    add,
    refetch,
    /** Throws unless all that was done so far has reached the server. */
    async saveAll() {
      if (!(await outbox.settle(video.id))) throw new Error("Not all of your changes are saved.");
    },
  };
}
