import { useMutation } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import { inProject } from "@/shared/project";

export function useCreateProject() {
  return useMutation({
    mutationFn: (body: Schemas["NewProject"]) => unwrap(api.POST("/api/v1/projects", { body })),
  });
}

export function changeProject(
  projectId: number,
  body: Schemas["ProjectChanges"],
  revision: number,
) {
  const params = { ...inProject(projectId), query: { revision } };
  return unwrap(api.PATCH("/api/v1/projects/{project_id}", { params, body }));
}
