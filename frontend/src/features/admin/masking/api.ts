import { useMutation, useQuery } from "@tanstack/react-query";
import { api, type Schemas, unwrap } from "@/api/client";
import { useRefreshProject } from "@/shared/project";
import { ofVideo } from "@/shared/videos/api";

export function useMask({ id, mask_revision }: Schemas["Video"]) {
  return useQuery({
    queryKey: ["mask", id, mask_revision],
    queryFn: () => unwrap(api.GET("/api/v1/videos/{video_id}/mask", { params: ofVideo(id) })),
    gcTime: 0,
  });
}

export function useFrameTimes(videoId: number) {
  const params = ofVideo(videoId);
  return useQuery({
    queryKey: ["frame-times", videoId],
    queryFn: () => unwrap(api.GET("/api/v1/videos/{video_id}/frame-times", { params })),
    staleTime: "static",
  });
}

export function useSaveMask(videoId: number) {
  return useMutation({
    mutationFn: (body: Schemas["NewMask"]) =>
      unwrap(api.PUT("/api/v1/videos/{video_id}/mask", { params: ofVideo(videoId), body })),
    onSuccess: useRefreshProject(),
  });
}
