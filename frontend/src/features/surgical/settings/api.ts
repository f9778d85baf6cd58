import { useQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import { useTrack } from "@/features/surgical/track";
import { ANY_CHANGE } from "@/shared/news/refetching";
import { unwrapPage } from "@/shared/paging/usePage";
import { inProject, useProject } from "@/shared/project";

/** The first few. The others move up as these are dealt with. */
export function useOperationsToRecheck() {
  const [{ id }, track] = [useProject(), useTrack()];
  const params = { ...inProject(id), query: { track_id: track.id, to_recheck: true, limit: 20 } };
  return useQuery({
    queryKey: ["projects", id, "rechecks", track.id],
    queryFn: () => unwrapPage(api.GET("/api/v1/projects/{project_id}/labelling", { params })),
    meta: { news: ANY_CHANGE },
  });
}

export function useCholec80Phases() {
  return useQuery({
    queryKey: ["phase-presets", "cholec80"],
    queryFn: () => unwrap(api.GET("/api/v1/phase-presets/cholec80")),
  });
}

const ofPhase = (project_id: number, phase_id: number, revision: number) => ({
  path: { project_id, phase_id },
  query: { revision },
});

export function changePhase(
  projectId: number,
  phaseId: number,
  body: Schemas["NewPhase-Input"],
  revision: number,
) {
  const params = ofPhase(projectId, phaseId, revision);
  return unwrap(api.PUT("/api/v1/projects/{project_id}/phases/{phase_id}", { params, body }));
}

export function addPhase(
  projectId: number,
  track_id: number,
  body: Schemas["AddedPhase"],
  revision: number,
) {
  const params = { ...inProject(projectId), query: { track_id, revision } };
  return unwrap(api.POST("/api/v1/projects/{project_id}/phases", { params, body }));
}

export function mergePhase(projectId: number, phaseId: number, intoId: number, revision: number) {
  const request = {
    params: ofPhase(projectId, phaseId, revision),
    body: { into_phase_id: intoId },
  };
  return unwrap(api.POST("/api/v1/projects/{project_id}/phases/{phase_id}/merger", request));
}
