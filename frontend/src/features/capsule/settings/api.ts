import { api, type Schemas, unwrap } from "@/api/client";
import { inProject } from "@/shared/project";

type NewType = Schemas["NewFindingType"];

export async function addFindingType(projectId: number, body: NewType): Promise<void> {
  const params = inProject(projectId);
  await unwrap(api.POST("/api/v1/projects/{project_id}/finding-types", { params, body }));
}

export function changeFindingType(
  project_id: number,
  type_id: number,
  body: NewType,
  revision: number,
) {
  const params = { path: { project_id, type_id }, query: { revision } };
  return unwrap(api.PUT("/api/v1/projects/{project_id}/finding-types/{type_id}", { params, body }));
}
