import { useMutation, useQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import { inProject, useProject, useRefreshProject } from "@/shared/project";
import { notifyRefusal } from "@/shared/ui/Refusal";

export function useEncoder() {
  const { id } = useProject();
  return useQuery({
    queryKey: ["projects", id, "encoder"],
    queryFn: () =>
      unwrap(api.GET("/api/v1/projects/{project_id}/encoder", { params: inProject(id) })),
    meta: { news: ["changed", "job", "progress"] },
  });
}

export function changeEncoder(projectId: number, body: Schemas["NewEncoder"], revision: number) {
  const params = { ...inProject(projectId), query: { revision } };
  return unwrap(api.PUT("/api/v1/projects/{project_id}/encoder", { params, body }));
}

export function useRestoreEncoder(model_id: number, revision: number) {
  const params = { path: { model_id }, query: { revision } };
  return useMutation({
    mutationFn: () => unwrap(api.POST("/api/v1/models/{model_id}/restoration", { params })),
    onError: notifyRefusal,
    onSettled: useRefreshProject(),
  });
}
