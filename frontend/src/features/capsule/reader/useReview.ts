import { notifications } from "@mantine/notifications";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useSyncExternalStore } from "react";

import type { Schemas } from "@/api/client";
import { useSignInExpired } from "@/api/expiry";
import { useUser } from "@/shared/session";

import { fetchReview, sendChange } from "./api";
import { applied, type Change, type Review } from "./changes";
import { ReviewQueue } from "./reviewQueue";

const POLL_MS = 10_000;

const SUBJECTS: Record<Change["kind"], string> = {
  looking: "Your progress",
  finding: "A finding",
  dismissal: "A dismissal",
  removal: "A removal",
  landmark: "A landmark",
};

// A queue outlives the page, so that it goes on sending after the physician has moved on.
const queues = new Map<string, ReviewQueue>();

function queueOf(video: Schemas["Video"], userId: number): ReviewQueue {
  const prefix = `endoloop.review.${userId}.${video.id}.`;
  const server = {
    read: () => fetchReview(video.id),
    send: (change: Change, after: Review) => sendChange(change, after, userId),
    onRefusal: ({ kind }: Change, message: string) => {
      const title = `${SUBJECTS[kind]} was not saved (patient ${video.patient_code})`;
      notifications.show({ id: title + message, title, message, color: "red", autoClose: false });
    },
  };
  if (!queues.has(prefix)) queues.set(prefix, new ReviewQueue(server, localStorage, prefix));
  return queues.get(prefix)!;
}

/** Polls, to learn of a newer reading, a signature or another reader. */
export function useReviewQuery(video: Schemas["Video"]) {
  const userId = useUser().id;
  return useQuery({
    queryKey: ["reader", video.id, "review", userId, video.mask_revision],
    queryFn: () => queueOf(video, userId).read(),
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
}

export type Work = ReturnType<typeof useWork>;

/** The review with its unsaved changes applied, and whether this user may add to them. */
export function useWork(video: Schemas["Video"], opened: Review) {
  const user = useUser();
  const queue = queueOf(video, user.id);
  const { saved, unsaved, obstacle } = useSyncExternalStore(queue.subscribe, queue.getState);
  const review = useMemo(() => unsaved.reduce(applied, saved ?? opened), [saved, opened, unsaved]);
  const isSignedOut = useSignInExpired();

  useEffect(() => {
    if (!isSignedOut) void queue.flush();
  }, [queue, isSignedOut]);

  // Saving anything makes one the reader, so an admin or a colleague only looks until they say so.
  const holder = review.reviewer ?? video.assignee;
  const isMine = holder ? holder.id === user.id : user.role === "physician";
  return { queue, review, unsaved, obstacle, holder, canEdit: isMine && review.state !== "signed" };
}
