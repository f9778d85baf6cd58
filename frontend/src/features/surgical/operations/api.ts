import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";

import { api, type Schemas } from "@/api/client";
import type { operations } from "@/api/schema.gen";
import { ANY_CHANGE } from "@/shared/news/refetching";
import { type Page, unwrapPage } from "@/shared/paging/usePage";
import { inProject, useProject } from "@/shared/project";

type Summary = Schemas["VideoLabelling"];
type Asked = NonNullable<operations["summarise_labelling"]["parameters"]["query"]>;

function useLabellingQuery(query: Asked) {
  const { id } = useProject();
  const params = { ...inProject(id), query };
  return queryOptions({
    queryKey: ["projects", id, "labelling", query],
    queryFn: () => unwrapPage(api.GET("/api/v1/projects/{project_id}/labelling", { params })),
    placeholderData: keepPreviousData,
    meta: { news: ANY_CHANGE },
  });
}

const byVideo = ({ rows }: { rows: Summary[] }) =>
  new Map(rows.map((each) => [each.video_id, each]));

/** By video id, and by default of the first track. */
export const useLabellingSummaries = (video_id: number[], track_id?: number) =>
  useQuery({ ...useLabellingQuery({ video_id, track_id }), select: byVideo });

export const useToLabelInFull = ({ query }: Page) =>
  useQuery(useLabellingQuery({ to_label_in_full: true, ...query }));
