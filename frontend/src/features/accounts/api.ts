import { type QueryClient, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";

import { api, ApiError, type Schemas, unwrap } from "@/api/client";
import { setSignInExpired, useSignInExpired } from "@/api/expiry";
import { outboxOf, signOutAllTabs } from "@/shared/outbox/tab";

const SESSION = ["session"];
const MAILBOX = ["mailbox"];
const TOKENS = ["tokens"];

/** Tabs share one cookie, so each tells the others whose it is now. */
export const signIns = new BroadcastChannel("endoloop.sign-ins");

/** The signed-in user, or null. Asked once, so that an expired sign-in never unmounts the page. */
export function useSession() {
  return useQuery({
    queryKey: SESSION,
    staleTime: Infinity,
    queryFn: () =>
      unwrap(api.GET("/api/v1/session")).catch((error: unknown) => {
        if (error instanceof ApiError && error.status === 401) return null;
        throw error;
      }),
  });
}

function resume(queryClient: QueryClient, userId: number) {
  setSignInExpired(false);
  void outboxOf(userId).flush();
  void queryClient.invalidateQueries();
}

/** A page that names one person must not act as the next, who signed in from another tab. */
export function useSignInsOfOtherTabs(userId: number) {
  const queryClient = useQueryClient();
  const isExpired = useSignInExpired();
  useEffect(() => {
    if (!isExpired) signIns.postMessage(userId);
    function onSignIn({ data: signedInId }: MessageEvent<number>) {
      if (signedInId !== userId) setSignInExpired(true);
      else if (isExpired) resume(queryClient, userId);
    }
    signIns.addEventListener("message", onSignIn);
    return () => signIns.removeEventListener("message", onSignIn);
  }, [queryClient, userId, isExpired]);
}

export function useSignIn() {
  const queryClient = useQueryClient();
  return useMutation({
    mutationFn: (body: Schemas["Credentials"]) => unwrap(api.POST("/api/v1/session", { body })),
    onSuccess(user) {
      queryClient.setQueryData(SESSION, user);
      resume(queryClient, user.id);
    },
  });
}

export function useSignOut() {
  return useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/v1/session")),
    onSuccess: signOutAllTabs,
  });
}

export function useInvitation(token: string) {
  return useQuery({
    queryKey: ["invitations", token],
    queryFn: () => unwrap(api.GET("/api/v1/invitations/{token}", { params: { path: { token } } })),
  });
}

export function useAcceptInvitation(token: string) {
  const params = { path: { token } };
  return useMutation({
    mutationFn: (body: Schemas["Acceptance"]) =>
      unwrap(api.POST("/api/v1/invitations/{token}/acceptance", { params, body })),
    // A full page load leaves nothing of one person's data in memory for the next.
    onSuccess: () => window.location.replace("/"),
  });
}

export function useChangePassword() {
  return useMutation({
    mutationFn: (body: Schemas["PasswordChange"]) => unwrap(api.PUT("/api/v1/password", { body })),
  });
}

export function useMailbox() {
  return useQuery({ queryKey: MAILBOX, queryFn: () => unwrap(api.GET("/api/v1/mailbox")) });
}

export function useChangeMailbox() {
  const queryClient = useQueryClient();
  return useMutation({
    mutationFn: (body: Schemas["MailChoices"]) => unwrap(api.PUT("/api/v1/mailbox", { body })),
    onSuccess: (mailbox) => queryClient.setQueryData(MAILBOX, mailbox),
  });
}

export function useTokens() {
  return useQuery({ queryKey: TOKENS, queryFn: () => unwrap(api.GET("/api/v1/tokens")) });
}

export function useCreateToken() {
  const queryClient = useQueryClient();
  return useMutation({
    mutationFn: (body: Schemas["NewToken"]) => unwrap(api.POST("/api/v1/tokens", { body })),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: TOKENS }),
  });
}

export function useRevokeToken(token_id: number) {
  const queryClient = useQueryClient();
  const params = { path: { token_id } };
  return useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/v1/tokens/{token_id}", { params })),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: TOKENS }),
  });
}
