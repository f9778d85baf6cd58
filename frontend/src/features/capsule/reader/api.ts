import { useQuery } from "@tanstack/react-query";
import { api, type Schemas, unwrap } from "@/api/client";
import type { Change, Review } from "./changes";

const TIMEOUT_MS = 15_000;

const ofStudy = (videoId: number) => ({ params: { path: { video_id: videoId } } });

export function useReading(videoId: number, readingId: number) {
  const params = { path: { video_id: videoId, reading_id: readingId } };
  return useQuery({
    queryKey: ["reader", videoId, "reading", readingId],
    queryFn: () => unwrap(api.GET("/api/v1/studies/{video_id}/readings/{reading_id}", { params })),
    staleTime: Infinity,
    gcTime: 0,
  });
}

// The client widens the pairs of a reply to arrays.
export const fetchReview = (videoId: number) =>
  unwrap(api.GET("/api/v1/studies/{video_id}/review", ofStudy(videoId))) as Promise<Review>;

/** Makes the caller the study's reader, on this reading. */
export function takeReview(videoId: number, readingId: number) {
  const body: Schemas["ReviewTarget"] = { reading_id: readingId };
  return unwrap(api.PUT("/api/v1/studies/{video_id}/review", { ...ofStudy(videoId), body }));
}

export const putBack = (videoId: number) =>
  unwrap(api.DELETE("/api/v1/studies/{video_id}/review", ofStudy(videoId)));

/** `after` is the review as the change leaves it. */
export function sendChange(change: Change, after: Review, authorId: number): Promise<unknown> {
  const request = <Path>(path: Path) => ({
    params: { path: { video_id: after.video_id, ...path }, query: { author_id: authorId } },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  switch (change.kind) {
    case "looking": {
      const options = { ...request({}), body: change.looking };
      return unwrap(api.POST("/api/v1/studies/{video_id}/looking", options));
    }
    case "finding": {
      const { key, source: _source, revision: _revision, ...body } = change.finding;
      const options = { ...request({ key }), body };
      return unwrap(api.PUT("/api/v1/studies/{video_id}/findings/{key}", options));
    }
    case "dismissal": {
      const { key, ...body } = change.dismissal;
      const options = { ...request({ key }), body };
      return unwrap(api.PUT("/api/v1/studies/{video_id}/dismissals/{key}", options));
    }
    case "removal": {
      const options = request({ key: change.key });
      return unwrap(api.DELETE("/api/v1/studies/{video_id}/verdicts/{key}", options));
    }
    case "landmark": {
      const options = { ...request({}), body: after.landmarks };
      return unwrap(api.PUT("/api/v1/studies/{video_id}/landmarks", options));
    }
  }
}
