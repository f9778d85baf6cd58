import type { Schemas } from "@/api/client";
import type { Media } from "@/api/media";

export type NewsEvent = Schemas["Event"];

/** `job`: one was queued, started or ended. `progress`: one that is running moved on. */
export type Topic = NewsEvent["what"] | "job" | "progress";

export interface Item {
  what: Topic;
  /** Null if it may be about any video. */
  video_id: number | null;
}

/** The newest known mask revision of each video that has been in the news. */
export type Masks = Readonly<Record<number, number | "erased">>;

/** All that a page has heard. */
export interface Feed {
  reply: Schemas["News"];
  masks: Masks;
}

/** Replies overlap, so this also says what of one is new. */
export function hear(before: Feed | undefined, reply: Schemas["News"]) {
  const heardIds = new Set(before?.reply.events.map(({ id }) => id));
  const events = reply.events.filter(({ id }) => !heardIds.has(id));
  const jobs = reply.jobs.flatMap((job): Item[] => {
    const earlier = before?.reply.jobs.find(({ id }) => id === job.id);
    if (earlier?.state !== job.state) return [{ what: "job", video_id: null }];
    const hasMoved = earlier.stage !== job.stage || earlier.progress !== job.progress;
    return hasMoved ? [{ what: "progress", video_id: null }] : [];
  });
  const masks = { ...before?.masks };
  for (const { video_id, mask_revision } of reply.events) {
    if (video_id !== null) masks[video_id] = mask_revision ?? "erased";
  }
  const feed: Feed = { reply, masks };
  return { feed, events, items: [...events, ...jobs] };
}

/** Why these pictures may no longer be shown, or null. */
export function withdrawalOf(masks: Masks, { video_id, mask_revision }: Media) {
  const known = masks[video_id] ?? mask_revision;
  if (known === "erased") return "erased";
  return known > mask_revision ? "masked" : null;
}
