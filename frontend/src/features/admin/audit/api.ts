import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/api/client";

import { type Filters, queryOf } from "./search";

export function useEntries(filters: Filters) {
  const query = queryOf(filters);
  return useInfiniteQuery({
    queryKey: ["audit", "entries", query],
    queryFn: ({ pageParam: before }) =>
      unwrap(api.GET("/api/v1/audit/entries", { params: { query: { ...query, before } } })),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
  });
}

export function csvUrl(filters: Filters) {
  const given = Object.entries(queryOf(filters)).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return `/api/v1/audit/entries.csv?${query}`;
}

export const useActions = () =>
  useQuery({
    queryKey: ["audit", "actions"],
    queryFn: () => unwrap(api.GET("/api/v1/audit/actions")),
    staleTime: Infinity,
  });
