import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import { saveAll } from "@/features/capsule/review/api";
import { ANY_CHANGE } from "@/shared/news/refetching";
import { useOutbox } from "@/shared/outbox/useOutbox";
import { type Page, unwrapPage } from "@/shared/paging/usePage";
import { inProject, useProject, useRefreshProject } from "@/shared/project";
import { notifyRefusal } from "@/shared/ui/Refusal";

export function useWorklist(body: Schemas["WorklistQuery"], { query }: Page) {
  const { id } = useProject();
  const params = { ...inProject(id), query };
  return useQuery({
    queryKey: ["projects", id, "worklist", body, query],
    queryFn: () => unwrapPage(api.POST("/api/v1/projects/{project_id}/worklist", { params, body })),
    placeholderData: keepPreviousData,
    meta: { news: [...ANY_CHANGE, "progress"] },
  });
}

export function useAssign({ id, revision }: Schemas["Video"]) {
  const params = { path: { video_id: id }, query: { revision } };
  const outbox = useOutbox();
  return useMutation({
    mutationFn: async (assignee_id: number | null) => {
      // Progress that was still on its way would take the study again.
      await saveAll(outbox, id);
      await unwrap(
        api.PUT("/api/v1/studies/{video_id}/assignment", { params, body: { assignee_id } }),
      );
    },
    onError: notifyRefusal,
    onSettled: useRefreshProject(),
  });
}
