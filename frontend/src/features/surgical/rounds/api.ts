import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/api/client";
import { ANY_CHANGE } from "@/shared/news/refetching";
import { type Page, unwrapPage } from "@/shared/paging/usePage";
import { useProject } from "@/shared/project";

/** Keyed under the project, as ribbons follow its labels and phases. */
export function useRibbons(model_id: number, { query }: Page) {
  return useQuery({
    queryKey: ["projects", useProject().id, "ribbons", model_id, query],
    queryFn: () =>
      unwrapPage(
        api.GET("/api/v1/models/{model_id}/ribbons", { params: { path: { model_id }, query } }),
      ),
    placeholderData: keepPreviousData,
    meta: { news: ["changed", "confirmed", "erased", "masked"] },
  });
}

export function usePickedClips(model_id: number) {
  return useQuery({
    queryKey: ["models", model_id, "clips"],
    queryFn: () =>
      unwrap(api.GET("/api/v1/models/{model_id}/clips", { params: { path: { model_id } } })),
    meta: { news: ANY_CHANGE },
    gcTime: 0,
  });
}
