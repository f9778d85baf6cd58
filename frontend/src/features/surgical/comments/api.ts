import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useSearchParams } from "react-router";

import { api, type Schemas, unwrap, unwrapRemoval } from "@/api/client";
import { inProject, useProject } from "@/shared/project";
import { ofVideo } from "@/shared/videos/api";

export type Thread = Schemas["Thread"];

export const useThreads = (videoId: number) =>
  useQuery({
    queryKey: ["threads", videoId],
    queryFn: () =>
      unwrap(api.GET("/api/v1/videos/{video_id}/threads", { params: ofVideo(videoId) })),
    // A rating that is given or handed in changes whose comments are shown.
    meta: { news: ["commented", "changed", "labelled"], videoId },
    gcTime: 0,
  });

export function useOpenThreads(video_id: number[]) {
  const { id } = useProject();
  const params = { ...inProject(id), query: { video_id } };
  return useQuery({
    queryKey: ["threads", "open", id, video_id],
    queryFn: () => unwrap(api.GET("/api/v1/projects/{project_id}/open-threads", { params })),
    meta: { news: ["commented", "changed"] },
  });
}

/** The thread that the address names. */
export function useChosenThread() {
  const [search, setSearch] = useSearchParams();
  function choose(id: number | null) {
    const others = [...search].filter(([name]) => name !== "comment");
    const chosen: typeof others = id ? [["comment", String(id)]] : [];
    setSearch([...others, ...chosen], { replace: true, state: id && { chosen: id } });
  }
  return [Number(search.get("comment")) || null, choose] as const;
}

export function useRefreshThreads() {
  const queryClient = useQueryClient();
  return () => queryClient.invalidateQueries({ queryKey: ["threads"] });
}

export function useThreadChange<Variables = void>(
  mutationFn: (variables: Variables) => Promise<unknown>,
) {
  return useMutation({ mutationFn, onSettled: useRefreshThreads() });
}

export const startThread = (videoId: number, body: Schemas["NewThread"]) =>
  unwrap(api.POST("/api/v1/videos/{video_id}/threads", { params: ofVideo(videoId), body }));

export function reply(thread_id: number, body: Schemas["NewComment"]) {
  const params = { path: { thread_id } };
  return unwrap(api.POST("/api/v1/threads/{thread_id}/comments", { params, body }));
}

export function resolve(thread_id: number, resolved: boolean) {
  const params = { path: { thread_id } };
  return unwrap(api.PATCH("/api/v1/threads/{thread_id}", { params, body: { resolved } }));
}

export function editComment(comment_id: number, text: string, revision: number) {
  const params = { path: { comment_id }, query: { revision } };
  return unwrap(api.PUT("/api/v1/comments/{comment_id}", { params, body: { text } }));
}

export const deleteComment = (comment_id: number) =>
  unwrapRemoval(api.DELETE("/api/v1/comments/{comment_id}", { params: { path: { comment_id } } }));
