import { useQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import { ANY_CHANGE } from "@/shared/news/refetching";
import { inProject, useProject } from "@/shared/project";

/** By video id. */
export type Summaries = ReadonlyMap<number, Schemas["VideoLabelling"]>;

export function useLabellingSummaries() {
  const { id } = useProject();
  return useQuery({
    queryKey: ["projects", id, "labelling"],
    queryFn: () =>
      unwrap(api.GET("/api/v1/projects/{project_id}/labelling", { params: inProject(id) })),
    select: (summaries): Summaries => new Map(summaries.map((each) => [each.video_id, each])),
    meta: { news: ANY_CHANGE },
  });
}
