import { queryOptions } from "@tanstack/react-query";

import { api, unwrap } from "@/api/client";

export const statusQuery = queryOptions({
  queryKey: ["status"],
  queryFn: () => unwrap(api.GET("/api/v1/status")),
  refetchInterval: 5000,
  // A failed refresh is news on this page, and the next one is never far off.
  retry: false,
});
