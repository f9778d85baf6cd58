import { useMutation, useQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import type { Topic } from "@/shared/news/feed";
import { ANY_CHANGE } from "@/shared/news/refetching";
import { inProject, useProject, useRefreshProject } from "@/shared/project";
import { notifyRefusal } from "@/shared/ui/Refusal";

const ROUND_NEWS: Topic[] = ["changed", "erased", "job", "progress"];

export function useRounds() {
  const { id } = useProject();
  return useQuery({
    queryKey: ["projects", id, "rounds"],
    queryFn: () =>
      unwrap(api.GET("/api/v1/projects/{project_id}/rounds", { params: inProject(id) })),
    meta: { news: ROUND_NEWS },
  });
}

export function useRound(round_id: number) {
  return useQuery({
    queryKey: ["projects", useProject().id, "rounds", round_id],
    queryFn: () => unwrap(api.GET("/api/v1/rounds/{round_id}", { params: { path: { round_id } } })),
    meta: { news: ROUND_NEWS },
  });
}

export function useReadiness() {
  const { id } = useProject();
  return useQuery({
    queryKey: ["projects", id, "round-readiness"],
    queryFn: () =>
      unwrap(api.GET("/api/v1/projects/{project_id}/round-readiness", { params: inProject(id) })),
    meta: { news: ANY_CHANGE },
  });
}

export function useEstimate(epochs?: number) {
  const { id } = useProject();
  const params = { ...inProject(id), query: { epochs } };
  return useQuery({
    queryKey: ["projects", id, "round-estimate", epochs],
    queryFn: () => unwrap(api.GET("/api/v1/projects/{project_id}/round-estimate", { params })),
    meta: { news: ["job"] },
  });
}

export function useStartRound() {
  const params = inProject(useProject().id);
  return useMutation({
    mutationFn: (body: Schemas["NewRound"]) =>
      unwrap(api.POST("/api/v1/projects/{project_id}/rounds", { params, body })),
    onError: useRefreshProject(),
  });
}

export function useActivateModel(model_id: number) {
  return useMutation({
    mutationFn: () =>
      unwrap(api.POST("/api/v1/models/{model_id}/activation", { params: { path: { model_id } } })),
    onSuccess: useRefreshProject(),
    onError: notifyRefusal,
  });
}

export const modelRecordUrl = (modelId: number) => `/api/v1/models/${modelId}`;

export const modelWeightsUrl = (modelId: number) => `${modelRecordUrl(modelId)}/weights`;

export const encoderFileUrl = (modelId: number, name: string) =>
  `${modelRecordUrl(modelId)}/encoder/${name}`;
