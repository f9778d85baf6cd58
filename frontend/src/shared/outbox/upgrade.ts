/** Changes that the first release left unsent under its own names, as entries of no screen. */
import { type Entry, itemName, type NewEntry } from "./entries";
import type { Request } from "./requests";
import { namesIn, type PrivateStorage } from "./storage";

const OLD_NAME = /^endoloop\.(outbox|edits|review|assessment)\.(\d+)\.([^.]+)/;

// oxlint-disable-next-line typescript/no-explicit-any -- shapes that are no longer in the code
type Old = any;
type Converted = Pick<NewEntry, "videoId" | "title" | "request" | "revises" | "raisesBy">;

const to = (method: Request["method"], path: string, body?: Old): Request => ({
  method,
  path: `/api/v1/${path}`,
  body,
});

function ofAnswer({ change: { kind, answer } }: Old): Converted[] {
  const { key, clip, phaseId: phase_id, sample, isBoundary: is_boundary, seconds } = answer;
  const request =
    kind === "undo"
      ? to("delete", `clips/${clip.id}/answers/${key}`)
      : to("post", `clips/${clip.id}/answers`, { key, phase_id, sample, is_boundary, seconds });
  return [{ videoId: clip.video_id, title: `Your ${kind} for ${clip.video_name}`, request }];
}

function ofEdits({ unsaved, revision }: Old, videoId: number): Converted[] {
  return unsaved.map(({ kind, edit, ...body }: Old) => ({
    videoId,
    title: `Your ${body.confirms ? "confirmation" : kind} in a timeline`,
    revises: "earlier timeline",
    raisesBy: (edit ?? body).spans.length,
    request:
      kind === "undo"
        ? {
            ...to("delete", `videos/${videoId}/edits/${edit.key}`),
            params: { query: { revision } },
          }
        : to("post", `videos/${videoId}/edits`, { ...body, revision }),
  }));
}

function ofReview({ change }: Old, videoId: number): Converted[] {
  const study = `studies/${videoId}`;
  const { key, source: _source, ...verdict } = change.finding ?? change.dismissal ?? change;
  const requests: Record<string, Request> = {
    looking: to("post", `${study}/looking`, change.looking),
    finding: to("put", `${study}/findings/${key}`, verdict),
    dismissal: to("put", `${study}/dismissals/${key}`, verdict),
    removal: to("delete", `${study}/verdicts/${key}`),
    landmark: {
      ...to("put", `${study}/landmarks`, { [change.name]: change.landmark }),
      rest: { path: `/api/v1/${study}/review`, fields: ["landmarks"] },
    },
  };
  const title = `Your ${change.kind === "looking" ? "progress" : change.kind} in a study`;
  return [{ videoId, title, request: requests[change.kind]! }];
}

function ofAssessment(edits: Old, videoId: number): Converted[] {
  const rest = { path: `/api/v1/studies/${videoId}/report`, fields: ["report", "assessment"] };
  const request = { ...to("put", `studies/${videoId}/assessment`, edits), rest };
  return [{ videoId, title: `Your report text “${Object.values(edits).join(" / ")}”`, request }];
}

const CONVERTERS = { outbox: ofAnswer, edits: ofEdits, review: ofReview, assessment: ofAssessment };

/** Keys come from the old names, so two tabs that do this at once write the same items. */
export function upgradeUnsent(local: Storage, storage: PrivateStorage): void {
  for (const name of namesIn(local)) {
    const [, queue, userId, videoId] = OLD_NAME.exec(name) ?? [];
    const old = queue && JSON.parse(local.getItem(name) ?? "null");
    if (!old) continue;
    local.removeItem(name);
    CONVERTERS[queue as keyof typeof CONVERTERS](old, Number(videoId)).forEach((change, place) => {
      const entry: Entry = {
        ...change,
        topic: "earlier",
        change: null,
        key: `${name}.${place}`,
        addedAt: old.order ?? place,
        after: place > 0 ? `${name}.${place - 1}` : undefined,
      };
      storage.write(itemName("entry", Number(userId), entry.key), entry);
    });
  }
}
