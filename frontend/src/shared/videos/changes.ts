/** The requests by which an admin changes or erases a video. */
import { useIsMutating, useMutation, useQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import { useRefreshProject } from "@/shared/project";
import { notifyRefusal } from "@/shared/ui/Refusal";

import { ofVideo } from "./api";

type Changes = Schemas["VideoChanges"];

export function changeVideo(videoId: number, body: Changes, revision: number) {
  const params = { ...ofVideo(videoId), query: { revision } };
  return unwrap(api.PATCH("/api/v1/videos/{video_id}", { params, body }));
}

/** For a row's controls. Each waits for the others' changes, whose revision it has to name. */
export function useChangeVideo(video: Schemas["Video"]) {
  const mutationKey = ["change-video", video.id];
  const { mutate } = useMutation({
    mutationKey,
    mutationFn: ({ revision = video.revision, ...changes }: Changes & { revision?: number }) =>
      changeVideo(video.id, changes, revision),
    onError: notifyRefusal,
    onSettled: useRefreshProject(),
  });
  return { mutate, isPending: useIsMutating({ mutationKey }) > 0 };
}

/** Asks what else would move. Nothing changes. */
export function useMovesPreview(videoId: number) {
  return useMutation({
    mutationFn: (body: Changes) =>
      unwrap(api.POST("/api/v1/videos/{video_id}/moves", { params: ofVideo(videoId), body })),
  });
}

export const useErasurePreview = (videoId: number) =>
  useQuery({
    // Not under the project, whose refresh would ask again for a video that is gone.
    queryKey: ["erasure", videoId],
    queryFn: () =>
      unwrap(api.GET("/api/v1/videos/{video_id}/erasure", { params: ofVideo(videoId) })),
    gcTime: 0,
  });

export function useDeleteVideo(
  videoId: number,
  onErased: (erasure: Schemas["Erasure"], withModels: boolean) => void,
) {
  const refresh = useRefreshProject();
  return useMutation({
    mutationFn: (delete_models: boolean) => {
      const params = { ...ofVideo(videoId), query: { delete_models } };
      return unwrap(api.DELETE("/api/v1/videos/{video_id}", { params }));
    },
    onSuccess: (erasure, withModels) => {
      onErased(erasure, withModels);
      return refresh();
    },
  });
}
