import { skipToken, useQueries, useQuery } from "@tanstack/react-query";

import { api, unwrap, type Schemas } from "@/api/client";
import { stillUrl, thumbnailUrl } from "@/api/media";
import { HELD, loadPicture, useStills } from "@/shared/clips/stills";
import { inProject } from "@/shared/project";

export type Question = Schemas["Question"];

export interface Statement {
  /** Null for unsure. */
  phaseId: number | null;
  /** The filmstrip's sample that it is about. */
  sample?: number;
  /** Whether the phase starts at `sample`. */
  isBoundary?: boolean;
}

export interface Answer extends Statement {
  key: string;
  projectId: number;
  clip: Question;
  seconds: number;
}

export interface Change {
  kind: "answer" | "undo";
  answer: Answer;
}

/** The server's reply to an answer. An undo has none. */
export type Receipt = Schemas["Answer"] | void;

export const TIMELINES = ["answered-timeline"];

const POLL_MS = 4000;
const TIMEOUT_MS = 15_000;

/** The server stores a change once, however often it is sent, and only as `authorId`'s. */
export async function sendChange({ kind, answer }: Change, authorId: number): Promise<Receipt> {
  const { key, clip, phaseId, sample, isBoundary, seconds } = answer;
  const query = { author_id: authorId };
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  if (kind === "answer") {
    return unwrap(
      api.POST("/api/v1/clips/{clip_id}/answers", {
        params: { path: { clip_id: clip.id }, query },
        body: { key, phase_id: phaseId, sample, is_boundary: isBoundary, seconds },
        signal,
      }),
    );
  }
  await unwrap(
    api.DELETE("/api/v1/clips/{clip_id}/answers/{key}", {
      params: { path: { clip_id: clip.id, key }, query },
      signal,
    }),
  );
}

/** Never renewed on a timer while clips are in hand, so that an abandoned screen lets them go. */
export function useLease(projectId: number, userId: number, isHandEmpty: boolean) {
  return useQuery({
    queryKey: ["lease", projectId, userId],
    queryFn: () =>
      unwrap(
        api.POST("/api/v1/projects/{project_id}/lease", {
          params: inProject(projectId),
        }),
      ),
    gcTime: 0,
    refetchOnWindowFocus: "always",
    refetchOnReconnect: "always",
    refetchInterval: isHandEmpty && POLL_MS,
  });
}

export async function releaseLease(projectId: number): Promise<void> {
  await api
    .DELETE("/api/v1/projects/{project_id}/lease", {
      params: inProject(projectId),
      keepalive: true,
    })
    // A lease that could not be released runs out by itself.
    .catch(() => undefined);
}

/** What people's answers make of an operation so far. */
export function useTimeline(videoId: number | undefined) {
  return useQuery({
    queryKey: [...TIMELINES, videoId],
    queryFn:
      videoId === undefined
        ? skipToken
        : () =>
            unwrap(
              api.GET("/api/v1/videos/{video_id}/timeline", {
                params: { path: { video_id: videoId }, query: { with_model: false } },
              }),
            ),
  });
}

/** Loads the questions' pictures, so that each paints without a request when its turn comes. */
export function usePreloadedPictures(questions: Question[]): void {
  useStills(questions);
  useQueries({
    queries: questions.flatMap(({ id, sample, filmstrip, ...media }) => {
      if (!filmstrip) return [];
      const thumbnails = samplesOf(filmstrip).map((each) => thumbnailUrl(media, each));
      const queryFn = async ({ signal }: { signal: AbortSignal }) => {
        const pictures = [];
        // One at a time, which leaves the other connections to answers and the question on screen.
        for (const url of [stillUrl(media, sample - 1), ...thumbnails]) {
          signal.throwIfAborted();
          pictures.push(await loadPicture(url));
        }
        return pictures;
      };
      return [{ queryKey: ["filmstrip", id, media.mask_revision], queryFn, ...HELD }];
    }),
  });
}

export function samplesOf(filmstrip: Schemas["Filmstrip"]): number[] {
  return filmstrip.times_s.map((_, place) => filmstrip.first_sample + place);
}
