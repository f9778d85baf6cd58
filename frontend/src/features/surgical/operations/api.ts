import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import { IDLE_POLL_MS } from "@/shared/jobs/api";
import { inProject, useProject } from "@/shared/project";
import { countReady } from "@/shared/videos/api";

/** By video id. */
export type Summaries = ReadonlyMap<number, Schemas["VideoLabelling"]>;

/** Asked again as soon as another video is ready. */
export function useLabellingSummaries(videos: Schemas["Video"][]) {
  const { id } = useProject();
  return useQuery({
    queryKey: ["projects", id, "labelling", countReady(videos)],
    queryFn: () =>
      unwrap(api.GET("/api/v1/projects/{project_id}/labelling", { params: inProject(id) })),
    select: (summaries): Summaries => new Map(summaries.map((each) => [each.video_id, each])),
    placeholderData: keepPreviousData,
    refetchInterval: IDLE_POLL_MS,
  });
}
