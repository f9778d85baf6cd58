import { useQuery } from "@tanstack/react-query";
import { api, type Schemas, unwrap } from "@/api/client";
import { ofVideo } from "@/shared/videos/api";
import type { TimelineServer } from "./editQueue";

const TIMEOUT_MS = 30_000;

export interface Opening {
  frameTimes: Schemas["FrameTimes"];
  timeline: Schemas["Timeline"];
}

/** Read once for each visit: from then on, the reply to each edit brings the timeline. */
export function useOpening(videoId: number) {
  const params = ofVideo(videoId);
  return useQuery({
    queryKey: ["editor", videoId, "opening"],
    queryFn: async (): Promise<Opening> => {
      const [frameTimes, timeline] = await Promise.all([
        unwrap(api.GET("/api/v1/videos/{video_id}/frame-times", { params })),
        unwrap(api.GET("/api/v1/videos/{video_id}/timeline", { params })),
      ]);
      return { frameTimes, timeline };
    },
    staleTime: "static",
    gcTime: 0,
  });
}

/** The server stores a change once, however often it is sent, and only as `authorId`'s. */
export function timelineServer(videoId: number, authorId: number): TimelineServer {
  const path = { video_id: videoId };
  const query = { author_id: authorId };
  const patiently = () => ({ signal: AbortSignal.timeout(TIMEOUT_MS) });
  return {
    read: () =>
      unwrap(api.GET("/api/v1/videos/{video_id}/timeline", { params: { path }, ...patiently() })),
    edit: ({ key, spans, confirms, seconds }, revision) =>
      unwrap(
        api.POST("/api/v1/videos/{video_id}/edits", {
          params: { path, query },
          body: { key, revision, spans, confirms, seconds },
          ...patiently(),
        }),
      ),
    undo: (key, revision) =>
      unwrap(
        api.DELETE("/api/v1/videos/{video_id}/edits/{key}", {
          params: { path: { ...path, key }, query: { ...query, revision } },
          ...patiently(),
        }),
      ),
  };
}
