import { useMutation, useQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import { inProject, useProject, useRefreshProject } from "@/shared/project";

export function useCholec80Phases() {
  return useQuery({
    queryKey: ["phase-presets", "cholec80"],
    queryFn: () => unwrap(api.GET("/api/v1/phase-presets/cholec80")),
  });
}

export function useChangePhase(phaseId: number) {
  const params = { path: { project_id: useProject().id, phase_id: phaseId } };
  return useMutation({
    mutationFn: (body: Schemas["NewPhase-Input"]) =>
      unwrap(api.PUT("/api/v1/projects/{project_id}/phases/{phase_id}", { params, body })),
    onSuccess: useRefreshProject(),
  });
}

export function useAddPhase() {
  const params = inProject(useProject().id);
  return useMutation({
    mutationFn: (body: Schemas["AddedPhase"]) =>
      unwrap(api.POST("/api/v1/projects/{project_id}/phases", { params, body })),
    onSuccess: useRefreshProject(),
  });
}

export function useMergePhases() {
  const project_id = useProject().id;
  return useMutation({
    mutationFn: ({ phase, into }: Record<"phase" | "into", Schemas["Phase"]>) =>
      unwrap(
        api.POST("/api/v1/projects/{project_id}/phases/{phase_id}/merger", {
          params: { path: { project_id, phase_id: phase.id } },
          body: { into_phase_id: into.id },
        }),
      ),
    onSuccess: useRefreshProject(),
  });
}

export function useOperationsToRecheck() {
  const { id } = useProject();
  return useQuery({
    queryKey: ["projects", id, "labelling"],
    queryFn: () =>
      unwrap(api.GET("/api/v1/projects/{project_id}/labelling", { params: inProject(id) })),
    meta: { news: ["changed", "confirmed", "erased", "labelled"] },
    select: (operations) => operations.filter(({ to_recheck }) => to_recheck > 0),
  });
}
