import { useMutation, useQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import { inProject, projectQuery, useProject, useRefreshProject } from "@/shared/project";
import { notifyRefusal } from "@/shared/Refusal";

export function useAgreement() {
  const { id } = useProject();
  return useQuery({
    queryKey: [...projectQuery(id).queryKey, "agreement"],
    queryFn: () =>
      unwrap(api.GET("/api/v1/projects/{project_id}/agreement", { params: inProject(id) })),
  });
}

export function useDisputes() {
  const { id } = useProject();
  return useQuery({
    queryKey: [...projectQuery(id).queryKey, "disputes"],
    queryFn: () =>
      unwrap(api.GET("/api/v1/projects/{project_id}/disputes", { params: inProject(id) })),
    // A list from an earlier visit would offer what has been settled since.
    gcTime: 0,
  });
}

export function useAdjudicate() {
  return useMutation({
    mutationFn: ({ clipId, ...body }: Schemas["Adjudication"] & { clipId: number }) =>
      unwrap(
        api.PUT("/api/v1/clips/{clip_id}/adjudication", {
          params: { path: { clip_id: clipId } },
          body,
        }),
      ),
    onError: notifyRefusal,
  });
}

export function useExcludeLabeller() {
  const project = useProject();
  return useMutation({
    mutationFn: ({ personId, excluded }: { personId: number; excluded: boolean }) => {
      const others = project.excluded_labellers.map(({ id }) => id).filter((id) => id !== personId);
      return unwrap(
        api.PATCH("/api/v1/projects/{project_id}", {
          params: inProject(project.id),
          body: { excluded_labeller_ids: excluded ? [...others, personId] : others },
        }),
      );
    },
    onSuccess: useRefreshProject(),
    onError: notifyRefusal,
  });
}
