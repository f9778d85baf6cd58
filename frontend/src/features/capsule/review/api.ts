import { useQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import type { Topic } from "@/shared/news/feed";
import { ANY_CHANGE } from "@/shared/news/refetching";
import type { Outbox } from "@/shared/outbox/outbox";
import { type Request, request } from "@/shared/outbox/requests";
import { ofVideo } from "@/shared/videos/api";

import type { Change, Review } from "./changes";

const ofStudy = (videoId: number) => ({ params: ofVideo(videoId) });

/** A study's readings grow while it is processed, and only its job's progress tells of that. */
export const newsOfStudy = ({ state }: Schemas["Video"]): readonly Topic[] =>
  state === "processing" ? [...ANY_CHANGE, "progress"] : ANY_CHANGE;

export function useReading(videoId: number, readingId: number) {
  const params = { path: { video_id: videoId, reading_id: readingId } };
  return useQuery({
    queryKey: ["reading", readingId],
    queryFn: () => unwrap(api.GET("/api/v1/studies/{video_id}/readings/{reading_id}", { params })),
    staleTime: "static",
    gcTime: 0,
  });
}

// The client widens the pairs of a reply to arrays.
export const fetchReview = (videoId: number) =>
  unwrap(api.GET("/api/v1/studies/{video_id}/review", ofStudy(videoId))) as Promise<Review>;

export const takeOver = (videoId: number, only_if_free: boolean) => {
  const params = { path: { video_id: videoId }, query: { only_if_free } };
  return unwrap(api.POST("/api/v1/studies/{video_id}/takeover", { params }));
};

export function moveReview(videoId: number, readingId: number) {
  const body: Schemas["ReviewTarget"] = { reading_id: readingId };
  return unwrap(api.PUT("/api/v1/studies/{video_id}/review", { ...ofStudy(videoId), body }));
}

export const putBack = (videoId: number) =>
  unwrap(api.DELETE("/api/v1/studies/{video_id}/review", ofStudy(videoId)));

/** Throws unless all that was done so far, in any tab, has reached the server. */
export async function saveAll(outbox: Outbox, videoId: number) {
  if (!(await outbox.settle(videoId))) throw new Error("Not all of your changes are saved.");
}

/** `after` is the review as the change leaves it. */
export function requestFor(change: Change, after: Review): Request {
  const params = <Path>(path: Path, revision?: number) => ({
    params: { path: { video_id: after.video_id, ...path }, query: { revision } },
  });
  switch (change.kind) {
    case "progress": {
      const options = { ...ofStudy(after.video_id), body: change.progress };
      return request("post", "/api/v1/studies/{video_id}/looking", options);
    }
    case "finding": {
      const { key, revision, source: _source, ...body } = change.finding;
      const options = { ...params({ key }, revision), body };
      return request("put", "/api/v1/studies/{video_id}/findings/{key}", options);
    }
    case "dismissal": {
      const { key, ...body } = change.dismissal;
      const options = { params: { path: { video_id: after.video_id, key } }, body };
      return request("put", "/api/v1/studies/{video_id}/dismissals/{key}", options);
    }
    case "bookmark": {
      const body = { frame: change.frame, is_set: change.isSet };
      const options = { ...ofStudy(after.video_id), body };
      return request("patch", "/api/v1/studies/{video_id}/bookmarks", options);
    }
    case "removal": {
      const options = params({ key: change.key }, change.revision);
      return request("delete", "/api/v1/studies/{video_id}/verdicts/{key}", options);
    }
    case "landmark": {
      const options = { ...params({}, change.revision), body: after.landmarks };
      return request("put", "/api/v1/studies/{video_id}/landmarks", options);
    }
  }
}
