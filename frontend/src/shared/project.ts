import { queryOptions, useQueryClient } from "@tanstack/react-query";
import { createContext, use } from "react";

import { api, type Schemas, unwrap } from "@/api/client";

export const ProjectContext = createContext<Schemas["Project"] | null>(null);

export function useProject(): Schemas["Project"] {
  const project = use(ProjectContext);
  if (!project) throw new Error("useProject needs a project's route around it.");
  return project;
}

/** The parameters of any request under /projects/{project_id}. */
export const inProject = (projectId: number) => ({ path: { project_id: projectId } });

export const projectsQuery = queryOptions({
  queryKey: ["projects"],
  queryFn: () => unwrap(api.GET("/api/v1/projects")),
});

export const projectQuery = (projectId: number) =>
  queryOptions({
    queryKey: ["projects", projectId],
    queryFn: () =>
      unwrap(api.GET("/api/v1/projects/{project_id}", { params: inProject(projectId) })),
    meta: { news: ["changed"] },
  });

/** Refetches the current project and every query keyed under it. */
export function useRefreshProject() {
  const queryClient = useQueryClient();
  const { queryKey } = projectQuery(useProject().id);
  return () => queryClient.invalidateQueries({ queryKey });
}
