import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import { IDLE_POLL_MS } from "@/shared/jobs/api";
import { inProject, useProject, useRefreshProject } from "@/shared/project";
import { notifyRefusal } from "@/shared/Refusal";
import { countReady } from "@/shared/videos/api";

/** Asked again as soon as another study is ready. */
export function useStudyStatuses(videos: Schemas["Video"][]) {
  const { id } = useProject();
  return useQuery({
    queryKey: ["projects", id, "studies", countReady(videos)],
    queryFn: () =>
      unwrap(api.GET("/api/v1/projects/{project_id}/studies", { params: inProject(id) })),
    placeholderData: keepPreviousData,
    refetchInterval: IDLE_POLL_MS,
  });
}

export function useAssign(video_id: number) {
  const params = { path: { video_id } };
  return useMutation({
    mutationFn: (assignee_id: number | null) =>
      unwrap(api.PUT("/api/v1/studies/{video_id}/assignment", { params, body: { assignee_id } })),
    onError: notifyRefusal,
    onSettled: useRefreshProject(),
  });
}
