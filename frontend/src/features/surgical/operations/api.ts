import { useQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import { ANY_CHANGE } from "@/shared/news/refetching";
import { inProject, useProject } from "@/shared/project";

type Summary = Schemas["VideoLabelling"];

/** By video id. */
export type Summaries = ReadonlyMap<number, Summary>;

function useSummaries<Selected>(select: (summaries: Summary[]) => Selected) {
  const { id } = useProject();
  return useQuery({
    queryKey: ["projects", id, "labelling"],
    queryFn: () =>
      unwrap(api.GET("/api/v1/projects/{project_id}/labelling", { params: inProject(id) })),
    select,
    meta: { news: ANY_CHANGE },
  });
}

export const useLabellingSummaries = () =>
  useSummaries((all): Summaries => new Map(all.map((each) => [each.video_id, each])));

export const useOperationsToRecheck = () =>
  useSummaries((all) => all.filter(({ to_recheck }) => to_recheck > 0));
