import { useMutation, useQueryClient } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import { notifyRefusal } from "@/shared/ui/Refusal";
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

export function changeUser(user_id: number, body: Schemas["UserChanges"], revision: number) {
  const params = { path: { user_id }, query: { revision } };
  return unwrap(api.PATCH("/api/v1/users/{user_id}", { params, body }));
}

/** Names and roles show in projects, in assignments and in one's own header. */
export function useRefreshPeople() {
  const queryClient = useQueryClient();
  return () => queryClient.invalidateQueries();
}

export function useSetActive({ id, revision }: Schemas["User"]) {
  return useMutation({
    mutationFn: (active: boolean) => changeUser(id, { active }, revision),
    onSettled: useRefreshPeople(),
  });
}
