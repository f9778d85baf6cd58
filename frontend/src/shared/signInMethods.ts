import { useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/api/client";

export function useSignInMethods() {
  return useQuery({
    queryKey: ["sign-in-methods"],
    queryFn: () => unwrap(api.GET("/api/v1/sign-in-methods")),
    staleTime: Infinity,
  });
}
