/** This tab's storage and outboxes, joined to the browser's events. */
import { Outbox } from "./outbox";
import { send } from "./requests";
import { PrivateStorage } from "./storage";
import { upgradeUnsent } from "./upgrade";

export const privateStorage = new PrivateStorage(localStorage, sessionStorage);
upgradeUnsent(localStorage, privateStorage);

const outboxes = new Map<number, Outbox>();

export function outboxOf(userId: number): Outbox {
  let outbox = outboxes.get(userId);
  if (!outbox) {
    outboxes.set(userId, (outbox = new Outbox(userId, privateStorage, send)));
    void outbox.flush();
  }
  return outbox;
}

let isLeaving = false;

/** A full page load, which leaves nothing of one person's data in memory for the next. */
function leaveIfSignedOut(): void {
  privateStorage.clearIfSignedOut();
  if (!privateStorage.isSignedOut || isLeaving) return;
  isLeaving = true;
  document.body.hidden = true;
  location.replace("/");
}

/** For when the server has ended the session. */
export function signOutAllTabs(): void {
  privateStorage.signOut();
  leaveIfSignedOut();
}

function catchUp(): void {
  leaveIfSignedOut();
  for (const outbox of outboxes.values()) outbox.refresh();
}

addEventListener("storage", catchUp);
// A page that the browser kept for its Back button has heard nothing meanwhile.
addEventListener("pageshow", catchUp);
addEventListener("pagehide", () => privateStorage.clearIfSignedOut());
addEventListener("online", () => outboxes.forEach((outbox) => void outbox.flush()));
