/** A visit to the provider. Only the tab that began one can finish it. */
import { api, unwrap } from "@/api/client";

const ATTEMPT = "endoloop.sign-on";

export interface Purpose {
  /** The page to come back to. */
  path?: string;
  /** Of the account to link. */
  invitation?: string;
  /** Whose page waits in another tab. */
  resumedId?: number;
  askAgain?: boolean;
}

export function readAttempt(): (Purpose & { secret: string }) | null {
  return JSON.parse(sessionStorage.getItem(ATTEMPT) ?? "null");
}

export async function beginSignOn({ askAgain = false, ...purpose }: Purpose): Promise<void> {
  // Whoever last used this computer may still be known to the provider, and must not be linked.
  const body = { ask_again: askAgain || !!purpose.invitation };
  const { url, secret } = await unwrap(api.POST("/api/v1/sign-on/attempts", { body }));
  sessionStorage.setItem(ATTEMPT, JSON.stringify({ ...purpose, secret }));
  location.assign(url);
}

export async function finishSignOn(search: URLSearchParams) {
  const [attempt, code, state] = [readAttempt(), search.get("code"), search.get("state")];
  const error = search.get("error");
  if (error === "access_denied") throw new Error("The sign-in was cancelled or not allowed.");
  // Anyone can write an address, so only what looks like a code is shown.
  if (error && /^\w{1,40}$/.test(error)) throw new Error(`The sign-in service refused (${error}).`);
  if (!(attempt && code && state)) throw new Error("No sign-in is under way in this tab.");
  const body = { secret: attempt.secret, code, state, invitation: attempt.invitation };
  const user = await unwrap(api.POST("/api/v1/sign-on/session", { body }));
  sessionStorage.removeItem(ATTEMPT);
  return { user, purpose: attempt };
}
