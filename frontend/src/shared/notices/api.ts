import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";

import { api, unwrap } from "@/api/client";

const NOTICES = ["notices"];

export function useNotices() {
  return useQuery({
    queryKey: NOTICES,
    queryFn: () => unwrap(api.GET("/api/v1/notices")),
    refetchInterval: 30_000,
    retry: false,
  });
}

export function useMarkRead() {
  const queryClient = useQueryClient();
  return useMutation({
    mutationFn: (ids: number[]) => unwrap(api.PUT("/api/v1/notices/read", { body: { ids } })),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: NOTICES }),
  });
}
