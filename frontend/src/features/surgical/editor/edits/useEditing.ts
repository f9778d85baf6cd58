import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useMemo, useRef } from "react";

import type { Schemas } from "@/api/client";
import { editorPath } from "@/features/surgical/paths";
import { newKey, request } from "@/shared/outbox/requests";
import { privateStorage } from "@/shared/outbox/tab";
import { useOutbox, useUnsaved } from "@/shared/outbox/useOutbox";
import { useUser } from "@/shared/session";

import { applied, type Change, type Drawing, type Edit, editOver } from "./changes";
import { isShowing, type NewEdit, repeatable } from "./changes";
import { trimmed } from "./history";
import { boundariesOf, runsOf } from "./spans";
import { editsOf, timelineKey } from "./useTimeline";

type Timeline = Schemas["Timeline"];

export type Editing = ReturnType<typeof useEditing>;

/** The server's timeline with this browser's waiting changes on top, and the ways to change it. */
export function useEditing(video: Schemas["Video"], fetched: Timeline) {
  const user = useUser();
  const outbox = useOutbox();
  const client = useQueryClient();
  const unsaved = useUnsaved<Change>(editsOf(video.id));
  // The cache tells its observers a tick later than the outbox does.
  const saved = client.getQueryData<Timeline>(timelineKey(video.id)) ?? fetched;

  const isBehind = unsaved.refused.some(({ refusal }) => (refusal.revision ?? 0) > saved.revision);
  useEffect(() => {
    if (isBehind) void client.invalidateQueries({ queryKey: timelineKey(video.id) });
  }, [client, isBehind, video.id]);

  const lastEditAt = useRef(0);
  useEffect(() => void (lastEditAt.current = performance.now()), []);

  return useMemo(() => {
    const { waiting, refused } = unsaved;
    const drawing = waiting.map(({ change }) => change).reduce<Drawing>(applied, saved);
    const runs = runsOf(drawing.labels);
    const isReadOnly = user.role === "physician";

    const historyName = `undo.${user.id}`;
    const readHistory = () => privateStorage.read<Edit[]>(historyName) ?? [];
    const history = readHistory().filter(({ videoId }) => videoId === video.id);
    const undoable = history.findLast((edit) => isShowing(drawing, edit));

    function make(over: Drawing, change: Change): Drawing {
      const { kind, edit } = change;
      const others = readHistory().filter(({ key }) => key !== edit.key);
      privateStorage.write(historyName, kind === "edit" ? trimmed([...others, edit]) : others);
      outbox.add({
        ...editsOf(video.id),
        title: `Your edits to “${video.name}”`,
        page: editorPath(video.project_id, video.id),
        change,
        request: requestOf(change, saved),
        revises: "timeline",
        raisesBy: edit.spans.length,
      });
      return applied(over, change);
    }

    const makeEdit = (over: Drawing, edit: NewEdit) =>
      make(over, { kind: "edit", edit: editOver(over, video.id, edit) });

    function draw(drawn: Pick<NewEdit, "spans" | "hidesBoundary">, confirms = false) {
      const now = performance.now();
      const seconds = Math.round(now - lastEditAt.current) / 1000;
      lastEditAt.current = now;
      makeEdit(drawing, { ...drawn, confirms, seconds, key: newKey() });
    }

    const changes = refused.map(({ change }) => change);
    const conflict = refused[0] && {
      reason: refused[0].refusal.reason,
      changes,
      /** Until the version that they were refused for is on screen. */
      isBehind,
      drop: () => outbox.discard(refused),
      repeat() {
        outbox.discard(refused);
        repeatable(changes).reduce(
          (over, change) =>
            change.kind === "edit" ? makeEdit(over, change.edit) : make(over, change),
          drawing,
        );
      },
    };

    return {
      ...drawing,
      saved,
      unsaved,
      conflict,
      history,
      undoable,
      runs,
      frames: saved.frames,
      boundaries: boundariesOf(runs, saved.frames),
      isReadOnly,
      canEdit: !isReadOnly && !conflict,
      draw,
      confirm: () => draw({ spans: runs }, true),
      undo: undoable && (() => void make(drawing, { kind: "undo", edit: undoable })),
    };
  }, [outbox, saved, unsaved, isBehind, user, video]);
}

/** The outbox raises `revision` by this tab's changes that go before. */
function requestOf({ kind, edit }: Change, { video_id, revision }: Timeline) {
  const { key, spans, confirms, seconds } = edit;
  return kind === "edit"
    ? request("post", "/api/v1/videos/{video_id}/edits", {
        params: { path: { video_id } },
        body: { key, revision, spans, confirms, seconds },
      })
    : request("delete", "/api/v1/videos/{video_id}/edits/{key}", {
        params: { path: { video_id, key }, query: { revision } },
      });
}
