import { useMutation } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import { inProject, useProject, useRefreshProject } from "@/shared/project";

/** Changes the type with this id, or adds one. */
export function useSaveFindingType(type_id?: number) {
  const params = inProject(useProject().id);
  return useMutation({
    mutationFn: (body: Schemas["NewFindingType"]) =>
      unwrap(
        type_id
          ? api.PUT("/api/v1/projects/{project_id}/finding-types/{type_id}", {
              params: { path: { ...params.path, type_id } },
              body,
            })
          : api.POST("/api/v1/projects/{project_id}/finding-types", { params, body }),
      ),
    onSuccess: useRefreshProject(),
  });
}
