import { useMutation, useQueryClient } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import { notifyRefusal } from "@/shared/Refusal";
import { usersQuery } from "@/shared/users";

export function useCreateUser() {
  const queryClient = useQueryClient();
  return useMutation({
    mutationFn: (body: Schemas["NewUser"]) => unwrap(api.POST("/api/v1/users", { body })),
    onSuccess: () => queryClient.invalidateQueries(usersQuery),
  });
}

export function useInvite() {
  return useMutation({
    mutationFn: (user_id: number) =>
      unwrap(api.POST("/api/v1/users/{user_id}/invitations", { params: { path: { user_id } } })),
    onError: notifyRefusal,
  });
}

export function useChangeUser(user_id: number) {
  const queryClient = useQueryClient();
  const params = { path: { user_id } };
  return useMutation({
    mutationFn: (body: Schemas["UserChanges"]) =>
      unwrap(api.PATCH("/api/v1/users/{user_id}", { params, body })),
    // Names and roles show in projects, in assignments and in one's own header.
    onSuccess: () => void queryClient.invalidateQueries(),
  });
}
