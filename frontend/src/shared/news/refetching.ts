import type { Query, QueryClient } from "@tanstack/react-query";

import { isClientError } from "@/api/client";

import type { Item, Topic } from "./feed";

declare module "@tanstack/react-query" {
  interface Register {
    queryMeta: {
      /** The news that has the query asked again. */
      news?: readonly Topic[];
      /** Leaves out events about other videos. */
      videoId?: number;
    };
  }
}

/** All but a job's progress, for a query that sums a project up. */
export const ANY_CHANGE: readonly Topic[] = [
  "changed",
  "confirmed",
  "erased",
  "job",
  "labelled",
  "masked",
  "taken",
];

function isConcerned({ meta, state }: Query, items: Item[]): boolean {
  const { news, videoId } = meta ?? {};
  if (!news) return false;
  // It may have failed to fetch earlier news, which will not be told again.
  if (state.error && !isClientError(state.error)) return true;
  return items.some(
    ({ what, video_id }) => news.includes(what) && (!videoId || !video_id || video_id === videoId),
  );
}

/**
 * A request in flight may have been answered before the news, so another follows it. Cancelling it
 * would starve a query that takes longer than the news takes to come.
 */
export async function refetchConcerned(client: QueryClient, items: Item[]): Promise<void> {
  const concerned = client.getQueryCache().findAll({ predicate: (q) => isConcerned(q, items) });
  const refetches = concerned.map(async (query) => {
    if (query.state.fetchStatus !== "idle") await query.fetch().catch(() => undefined);
    await client.invalidateQueries({ predicate: (q) => q === query }, { cancelRefetch: false });
  });
  await Promise.all(refetches);
}
