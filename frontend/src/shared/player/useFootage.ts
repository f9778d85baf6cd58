import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api, type Schemas, unwrap } from "@/api/client";
import { ofVideo } from "@/shared/videos/api";
import { Footage } from "./footage";

export const useFrameTimes = (videoId: number) =>
  useQuery({
    queryKey: ["frame-times", videoId],
    queryFn: () =>
      unwrap(api.GET("/api/v1/videos/{video_id}/frame-times", { params: ofVideo(videoId) })),
    staleTime: "static",
  });

/** Stays the same however often the video is fetched, because a new one reloads the player. */
export function useFootage(video: Schemas["Video"], frameTimes: Schemas["FrameTimes"]): Footage {
  const { id: video_id, mask_revision, duration_s } = video;
  return useMemo(
    () => new Footage({ video_id, mask_revision }, duration_s ?? 0, frameTimes),
    [video_id, mask_revision, duration_s, frameTimes],
  );
}
