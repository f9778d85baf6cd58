import { replaceEqualDeep, useQuery, useQueryClient } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import { ANY_CHANGE } from "@/shared/news/refetching";
import { useSettled, useUnsaved } from "@/shared/outbox/useOutbox";
import { ofVideo } from "@/shared/videos/api";

import { applied, type Change } from "./changes";

type Timeline = Schemas["Timeline"];

export const editsOf = (videoId: number) => ({ topic: "edit", videoId });
export const timelineKey = (videoId: number) => ["timeline", videoId];

/** A slow reply must not bring back what a quicker one has replaced. */
const newer = (kept: Timeline | undefined, read: Timeline) =>
  kept && kept.revision > read.revision ? kept : replaceEqualDeep(kept, read);

/** The saved timeline. It takes each change over from the outbox, so none is ever in neither. */
export function useTimeline(videoId: number) {
  const client = useQueryClient();
  const queryKey = timelineKey(videoId);
  const { waiting } = useUnsaved(editsOf(videoId));

  useSettled<Change, Timeline>(editsOf(videoId), ({ key, change }, reply) => {
    if (reply) return void client.setQueryData(queryKey, reply);
    // Another tab has the reply, or has dropped a refused change.
    if (waiting.some((entry) => entry.key === key)) {
      client.setQueryData<Timeline>(queryKey, (kept) => kept && applied(kept, change));
    }
    void client.invalidateQueries({ queryKey });
  });

  return useQuery({
    queryKey,
    queryFn: () =>
      unwrap(api.GET("/api/v1/videos/{video_id}/timeline", { params: ofVideo(videoId) })),
    structuralSharing: (kept, read) => newer(kept as Timeline | undefined, read as Timeline),
    meta: { news: ANY_CHANGE, videoId },
    gcTime: 0,
  });
}
