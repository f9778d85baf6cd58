/** The one channel that tells a project's open pages what has happened. */
import { useQuery } from "@tanstack/react-query";
import { createContext, use, useEffect, useEffectEvent } from "react";

import { api, ApiError, type Schemas, unwrap } from "@/api/client";
import { useSignInExpired } from "@/api/expiry";
import { PAGE_SIZE } from "@/shared/paging/usePage";
import { inProject } from "@/shared/project";

import { type Feed, hear, type Masks, type NewsEvent } from "./feed";
import { refetchConcerned } from "./refetching";

const EVERY_MS = 2000;
const TIMEOUT_MS = 15_000;

const listeners = new Set<(event: NewsEvent) => void>();

interface Heard {
  masks: Masks;
  workers: Schemas["WorkersOnline"];
  /** Whether the user has been taken out of the project. */
  isShutOut?: boolean;
}

export const NewsContext = createContext<Heard | null>(null);

/**
 * Mounted once. Pages are shown only after its first reply, so whatever they fetch is newer than
 * that, and nothing falls between.
 */
export function useNewsChannel(projectId: number) {
  return useQuery({
    queryKey: ["news", projectId],
    queryFn: async ({ client, queryKey }): Promise<Feed & { isShutOut?: true }> => {
      const before = client.getQueryData<Feed>(queryKey);
      const request = api.GET("/api/v1/projects/{project_id}/news", {
        params: {
          ...inProject(projectId),
          query: { since: before?.reply.as_of, limit: PAGE_SIZE },
        },
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      try {
        const { feed, events, items } = hear(before, await unwrap(request));
        void refetchConcerned(client, items);
        for (const event of before ? events : []) for (const tell of listeners) tell(event);
        return feed;
      } catch (error) {
        const isShutOut = error instanceof ApiError && error.status === 404;
        if (before && isShutOut) return { ...before, isShutOut };
        throw error;
      }
    },
    enabled: !useSignInExpired(),
    refetchInterval: EVERY_MS,
    // Else a tab that comes to the front would first show pictures that have been withdrawn.
    refetchIntervalInBackground: true,
    retry: false,
    gcTime: 0,
    select: ({ masks, reply, isShutOut }): Heard => ({ masks, workers: reply.workers, isShutOut }),
  });
}

/** Calls `listener` once for each event from now on, one's own included. */
export function useOnNews(listener: (event: NewsEvent) => void): void {
  const onEvent = useEffectEvent(listener);
  useEffect(() => {
    const tell = (event: NewsEvent) => onEvent(event);
    listeners.add(tell);
    return () => void listeners.delete(tell);
  }, []);
}

/** For `withdrawalOf`. It stays the same object until a video comes into the news, or is masked. */
export const useMasks = () => useHeard().masks;

export const useWorkersOnline = () => useHeard().workers;

function useHeard(): Heard {
  const heard = use(NewsContext);
  if (!heard) throw new Error("The news needs a project's route around it.");
  return heard;
}
