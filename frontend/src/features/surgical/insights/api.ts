import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";

import { api, type Schemas } from "@/api/client";
import type { operations } from "@/api/schema.gen";
import { useTrack } from "@/features/surgical/track";
import { unwrapPage } from "@/shared/paging/usePage";
import { inProject, useProject } from "@/shared/project";

export type Insights = Schemas["Insights"];
export type Course = Schemas["OperationCourse"];
export type ChartName = operations["export_insights"]["parameters"]["path"]["chart"];

export type Listed = Pick<Asked, "shown" | "order" | "phase_id">;

type Asked = NonNullable<operations["get_insights"]["parameters"]["query"]>;

function useInsightsQuery(asked: Asked) {
  const [{ id }, track] = [useProject(), useTrack()];
  const params = { ...inProject(id), query: { track_id: track.id, ...asked } };
  return queryOptions({
    queryKey: ["projects", id, "insights", track.id, asked],
    queryFn: () => unwrapPage(api.GET("/api/v1/projects/{project_id}/insights", { params })),
    // Not after each answer: it would move under the pointer.
    meta: { news: ["changed", "confirmed", "erased", "masked"] },
    gcTime: 0,
  });
}

/** The figures. Lists of operations ask for their own pages. */
export const useInsights = () =>
  useQuery({ ...useInsightsQuery({ limit: 1 }), select: ({ rows }) => rows });

export const useCourses = (asked: Asked) =>
  useQuery({ ...useInsightsQuery(asked), placeholderData: keepPreviousData });

export const useChartUrl = (chart: ChartName) =>
  `/api/v1/projects/${useProject().id}/insights/${chart}.csv?track_id=${useTrack().id}`;
