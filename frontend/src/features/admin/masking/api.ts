import { useQuery } from "@tanstack/react-query";
import { api, type Schemas, unwrap } from "@/api/client";
import { useProject } from "@/shared/project";
import { ofVideo } from "@/shared/videos/api";

export function useMask(videoId: number) {
  return useQuery({
    queryKey: ["projects", useProject().id, "videos", videoId, "mask"],
    queryFn: () => unwrap(api.GET("/api/v1/videos/{video_id}/mask", { params: ofVideo(videoId) })),
    // It also says what saving would stop: a round, or a review.
    meta: { news: ["changed", "job", "masked", "taken"], videoId },
    gcTime: 0,
  });
}

export function saveMask(videoId: number, body: Schemas["NewMask"], revision: number) {
  const params = { ...ofVideo(videoId), query: { revision } };
  return unwrap(api.PUT("/api/v1/videos/{video_id}/mask", { params, body }));
}
