import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";

import { api, isClientError, type Schemas, unwrap } from "@/api/client";
import { inProject, useProject, useRefreshProject } from "@/shared/project";
import { notifyRefusal } from "@/shared/ui/Refusal";
import { ofVideo } from "@/shared/videos/api";

export const SHEETS = "contact-sheet";

/** Resolves once the video's changes are saved. */
export type Check = () => Promise<Schemas["CheckedVideo"]>;

/** It follows no news: what is released must be what was looked at, or else be refused. */
export const useSheet = ({ id, state }: Schemas["Video"]) =>
  useQuery({
    queryKey: [SHEETS, id, state],
    queryFn: () =>
      unwrap(api.GET("/api/v1/videos/{video_id}/contact-sheet", { params: ofVideo(id) })),
    staleTime: Infinity,
    gcTime: 0,
  });

export function useRelease() {
  const params = inProject(useProject().id);
  const client = useQueryClient();
  return useMutation({
    mutationFn: async (checks: Check[]) => {
      const body = { checked: await Promise.all(checks.map((check) => check())) };
      return unwrap(api.POST("/api/v1/projects/{project_id}/releases", { params, body }));
    },
    onError: (error) => {
      notifyRefusal(error);
      if (isClientError(error)) void client.invalidateQueries({ queryKey: [SHEETS] });
    },
    onSettled: useRefreshProject(),
  });
}
