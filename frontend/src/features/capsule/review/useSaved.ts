import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useRef } from "react";

import type { Schemas } from "@/api/client";
import type { Entry } from "@/shared/outbox/entries";
import { useOutbox, useSettled, useUnsaved } from "@/shared/outbox/useOutbox";

import { newsOfStudy } from "./api";

/** How to fetch what a screen shows of a study, and what a change makes of it. */
export interface Source<Data, Change> {
  topic: "review" | "report";
  fetch: (videoId: number) => Promise<Data>;
  withDelivered: (saved: Data, change: Change, reply: Data | null | undefined) => Data;
}

export type Saved<Data, Change> = ReturnType<typeof useSaved<Data, Change>>;

/**
 * What the server has of a study, and the changes on this topic that it has not. A delivered change
 * passes from the one to the other in a single render, through `withDelivered`.
 */
export function useSaved<Data, Change>(
  video: Schemas["Video"],
  { topic, fetch, withDelivered }: Source<Data, Change>,
) {
  const { id: videoId, mask_revision } = video;
  const client = useQueryClient();
  const outbox = useOutbox();
  const deliveries = useRef(0);
  const queryKey = [topic, videoId, mask_revision];
  const query = useQuery({
    queryKey,
    queryFn: async () => {
      // A reply that a delivery has overtaken may lack it.
      for (;;) {
        const before = deliveries.current;
        const saved = await fetch(videoId);
        if (deliveries.current === before) return saved;
      }
    },
    meta: { news: newsOfStudy(video), videoId },
    gcTime: 0,
  });

  useSettled({ videoId }, (entry: Entry<Change>, reply: Data | null | undefined) => {
    deliveries.current++;
    const wasRefused = outbox.getState().refused.some(({ key }) => key === entry.key);
    if (entry.topic !== topic || wasRefused) return;
    client.setQueryData<Data>(
      queryKey,
      (saved) => saved && withDelivered(saved, entry.change, reply),
    );
  });
  return { video, query, unsaved: useUnsaved<Change>({ topic, videoId }) };
}
