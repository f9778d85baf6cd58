/** Finding some of a project's videos. */
import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import type { Topic } from "@/shared/news/feed";
import { PAGE_SIZE, type Page, unwrapPage } from "@/shared/paging/usePage";
import { inProject, useProject } from "@/shared/project";

import { VIDEO_NEWS } from "./api";

export type VideoSearch = Schemas["VideoSearch"];

/** All but a job's progress. */
const LISTING_NEWS: Topic[] = ["changed", "erased", "job"];

const searchQuery = (
  projectId: number,
  body: VideoSearch,
  query: Partial<Page["query"]>,
  news = LISTING_NEWS,
) =>
  queryOptions({
    queryKey: ["projects", projectId, "videos", "search", body, query, news],
    queryFn: () =>
      unwrapPage(
        api.POST("/api/v1/projects/{project_id}/video-search", {
          params: { ...inProject(projectId), query },
          body,
        }),
      ),
    meta: { news },
  });

/** For a table, whose rows show their jobs' progress. */
export const useVideoPage = (search: VideoSearch, page: Page) =>
  useQuery({
    ...searchQuery(useProject().id, search, page.query, VIDEO_NEWS),
    placeholderData: keepPreviousData,
  });

/** The first that match, and how many do. */
export const firstVideosQuery = (projectId: number, search: VideoSearch, limit = PAGE_SIZE) =>
  searchQuery(projectId, search, { limit });

export const useFirstVideos = (search: VideoSearch, limit?: number) =>
  useQuery(firstVideosQuery(useProject().id, search, limit));

export const allVideosQuery = (projectId: number, search: VideoSearch) =>
  searchQuery(projectId, search, {});

/** Those that have been erased are missing. */
export const videosByIdQuery = (projectId: number, ids: number[]) => ({
  ...allVideosQuery(projectId, { ids }),
  select: ({ rows }: { rows: Schemas["Video"][] }) => new Map(rows.map((row) => [row.id, row])),
  enabled: ids.length > 0,
});

export const useVideosById = (ids: number[]) =>
  useQuery({ ...videosByIdQuery(useProject().id, ids), placeholderData: keepPreviousData });

/** Lists videos by name, erased ones too; of very many, the first. */
export function useVideoNames(ids: number[]): string {
  const named = ids.slice(0, PAGE_SIZE);
  const videos = useQuery(videosByIdQuery(useProject().id, named)).data;
  const names = named.map((id) => videos?.get(id)?.name ?? `video #${id} (erased)`).join(", ");
  if (named.length > 0 && !videos) return "…";
  const more = ids.length - named.length;
  return more ? `${names} and ${more.toLocaleString("en")} more` : names;
}

export function useVideoCounts() {
  const { id } = useProject();
  return useQuery({
    queryKey: ["projects", id, "videos", "counts"],
    queryFn: () =>
      unwrap(api.GET("/api/v1/projects/{project_id}/video-counts", { params: inProject(id) })),
    meta: { news: LISTING_NEWS },
  });
}
