import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { api, type Schemas } from "@/api/client";
import { type Page, unwrapPage } from "@/shared/paging/usePage";
import { inProject, useProject } from "@/shared/project";
import { useUser } from "@/shared/session";

import { VIDEO_NEWS } from "./api";

type Video = Schemas["Video"];

export const releasePath = (projectId: number) => `/projects/${projectId}/release`;

export const sheetAnchor = (video: Video) => `sheet-${video.id}`;

export const sheetPath = (video: Video) => `${releasePath(video.project_id)}#${sheetAnchor(video)}`;

export const maskPath = (video: Video) => `/projects/${video.project_id}/videos/${video.id}/mask`;

/** Whether it waits for a release that the user can give. */
export function useMayRelease(video: Video | undefined): boolean {
  const { id, role } = useUser();
  return video?.held_for === "release" && (role === "admin" || video.added_by?.id === id);
}

export function useHeldVideos(query: Page["query"]) {
  const projectId = useProject().id;
  const params = { ...inProject(projectId), query };
  return useQuery({
    queryKey: ["projects", projectId, "held-videos", query],
    queryFn: () => unwrapPage(api.GET("/api/v1/projects/{project_id}/held-videos", { params })),
    meta: { news: VIDEO_NEWS },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}
