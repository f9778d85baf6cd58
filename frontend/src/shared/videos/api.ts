import { useMutation, useQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import type { Topic } from "@/shared/news/feed";
import { inProject, useProject, useRefreshProject } from "@/shared/project";
import { notifyRefusal } from "@/shared/ui/Refusal";

export const ofVideo = (videoId: number) => ({ path: { video_id: videoId } });

export const VIDEO_NEWS: Topic[] = ["changed", "erased", "job", "masked", "progress", "taken"];

export function useVideo(videoId: number) {
  return useQuery({
    queryKey: ["projects", useProject().id, "videos", videoId],
    queryFn: () => unwrap(api.GET("/api/v1/videos/{video_id}", { params: ofVideo(videoId) })),
    meta: { news: VIDEO_NEWS, videoId },
    // An earlier visit's would bring back pictures from before a mask.
    gcTime: 0,
  });
}

export async function addVideo(projectId: number, body: Schemas["NewVideo"]) {
  const params = inProject(projectId);
  const request = api.POST("/api/v1/projects/{project_id}/videos", { params, body });
  return { video: await unwrap(request), isRepeat: (await request).response.status === 200 };
}

export function useRetryVideo(videoId: number) {
  return useMutation({
    mutationFn: () =>
      unwrap(api.POST("/api/v1/videos/{video_id}/retry", { params: ofVideo(videoId) })),
    onSuccess: useRefreshProject(),
    onError: notifyRefusal,
  });
}
