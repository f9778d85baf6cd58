import { notifications } from "@mantine/notifications";
import { useEffect, useMemo, useRef, useSyncExternalStore } from "react";

import type { Schemas } from "@/api/client";
import { useSignInExpired } from "@/api/expiry";
import { useUser } from "@/shared/session";

import { timelineServer } from "./api";
import { drawingOf, EditQueue } from "./editQueue";
import { boundariesOf, runsOf, type Span } from "./spans";

// A queue outlives the page, so that it goes on sending after the surgeon has moved on.
const queues = new Map<string, EditQueue>();

function queueOf(opened: Schemas["Timeline"], userId: number): EditQueue {
  const name = `endoloop.edits.${userId}.${opened.video_id}`;
  const queue =
    queues.get(name) ??
    new EditQueue(opened, timelineServer(opened.video_id, userId), localStorage, name);
  queues.set(name, queue);
  return queue;
}

/** While an editor is closed, nothing else would say that its last edits were refused. */
function warnOfRefusal(queue: EditQueue, videoName: string): () => void {
  return queue.subscribe(() => {
    const { refusal } = queue.getState();
    if (!refusal) return;
    const title = `Your edits to “${videoName}” are not saved`;
    const message = `${refusal} Open it again to apply or drop them.`;
    notifications.show({ id: title, title, message, color: "yellow", autoClose: false });
  });
}

const stopWarning = new WeakMap<EditQueue, () => void>();

export type Editing = ReturnType<typeof useEditing>;

/** The timeline as it is to be shown, and the ways to change it. */
export function useEditing(opened: Schemas["Timeline"], videoName: string) {
  const user = useUser();
  const queue = queueOf(opened, user.id);
  const state = useSyncExternalStore(queue.subscribe, queue.getState);
  const isSignedOut = useSignInExpired();
  const lastEditAt = useRef(0);

  useEffect(() => {
    queue.reopen(opened);
    lastEditAt.current = performance.now();
  }, [queue, opened]);

  useEffect(() => {
    stopWarning.get(queue)?.();
    return () => void stopWarning.set(queue, warnOfRefusal(queue, videoName));
  }, [queue, videoName]);

  useEffect(() => {
    if (!isSignedOut) void queue.flush();
  }, [queue, isSignedOut]);

  return useMemo(() => {
    const drawing = drawingOf(state);
    const runs = runsOf(drawing.labels);
    const isReadOnly = user.role === "physician";

    function edit(spans: Span[], confirms: boolean) {
      const now = performance.now();
      queue.edit({ spans, confirms, seconds: Math.round(now - lastEditAt.current) / 1000 });
      lastEditAt.current = now;
    }

    return {
      ...state,
      ...drawing,
      runs,
      boundaries: boundariesOf(runs, state.saved.frames),
      isReadOnly,
      canEdit: !isReadOnly && !state.refusal,
      draw: (span: Span) => edit([span], false),
      confirm: () => edit(runs, true),
      undo: () => queue.undo(),
      dropRefused: () => queue.dropRefused(),
      repeatRefused: () => queue.repeatRefused(),
    };
  }, [queue, state, user.role]);
}
