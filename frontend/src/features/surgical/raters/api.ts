import { keepPreviousData, queryOptions, useMutation, useQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import type { operations } from "@/api/schema.gen";
import { unwrapPage } from "@/shared/paging/usePage";
import { inProject, useProject, useRefreshProject } from "@/shared/project";
import { useUser } from "@/shared/session";
import { ofVideo } from "@/shared/videos/api";

export type Rating = Schemas["Rating"];

const ofRating = ({ id }: Rating) => ({ path: { rating_id: id } });

type Asked = NonNullable<operations["list_ratings"]["parameters"]["query"]>;

function useRatingsQuery(query: Asked) {
  const { id } = useProject();
  const params = { ...inProject(id), query };
  return queryOptions({
    queryKey: ["projects", id, "ratings", query],
    queryFn: () => unwrapPage(api.GET("/api/v1/projects/{project_id}/ratings", { params })),
    meta: { news: ["changed", "erased", "labelled"] },
  });
}

/** Of these operations: one's own, or an adjudicator's view of all; and the locks. */
export const useRatings = (video_id: number[]) =>
  useQuery({ ...useRatingsQuery({ video_id }), select: ({ rows }) => rows });

/** A page of the operations that have raters or a lock. */
export const useRatedOperations = (query: Asked) =>
  useQuery({ ...useRatingsQuery(query), placeholderData: keepPreviousData });

export function useIsAdjudicator() {
  const [{ adjudicators }, user] = [useProject(), useUser()];
  return user.role === "admin" || adjudicators.some(({ id }) => id === user.id);
}

export const ratingsOf = (all: Schemas["Ratings"] | undefined, videoId: number) => ({
  ratings: all?.ratings.filter(({ video_id }) => video_id === videoId) ?? [],
  lock: all?.locks.find(({ video_id }) => video_id === videoId),
});

/** The one that makes this person blind. */
export const openRating = (ratings: Rating[], userId: number) =>
  ratings.find(({ rater_id, submitted_at }) => rater_id === userId && !submitted_at);

export const useRatedTracks = (rating: Rating) =>
  useQuery({
    queryKey: ["rated-tracks", rating.id],
    queryFn: () =>
      unwrap(api.GET("/api/v1/ratings/{rating_id}/tracks", { params: ofRating(rating) })),
    gcTime: 0,
  });

/** Pending until the page shows its outcome. */
function useChange<Change = void>(mutationFn: (change: Change) => Promise<unknown>) {
  return useMutation({ mutationFn, onSettled: useRefreshProject() });
}

export function useAssignRaters() {
  const params = inProject(useProject().id);
  return useChange((body: Schemas["NewRatings"]) =>
    unwrap(api.POST("/api/v1/projects/{project_id}/ratings", { params, body })),
  );
}

export const useHandIn = (rating: Rating) =>
  useChange((body: Schemas["Submission"]) =>
    unwrap(api.PUT("/api/v1/ratings/{rating_id}/submission", { params: ofRating(rating), body })),
  );

export const useReopenRating = (rating: Rating) =>
  useChange(() =>
    unwrap(api.DELETE("/api/v1/ratings/{rating_id}/submission", { params: ofRating(rating) })),
  );

export const useTakeBack = (rating: Rating) =>
  useChange(() => unwrap(api.DELETE("/api/v1/ratings/{rating_id}", { params: ofRating(rating) })));

export const useLock = (videoId: number) =>
  useChange(() => unwrap(api.PUT("/api/v1/videos/{video_id}/lock", { params: ofVideo(videoId) })));

export const useUnlock = (videoId: number) =>
  useChange((body: Schemas["NewUnlocking"]) =>
    unwrap(api.POST("/api/v1/videos/{video_id}/unlocking", { params: ofVideo(videoId), body })),
  );
