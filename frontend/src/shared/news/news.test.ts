import { QueryClient, type QueryMeta, QueryObserver } from "@tanstack/react-query";
import { expect, test, vi } from "vitest";

import { ApiError, type Schemas } from "@/api/client";

import { hear, type Item, type NewsEvent, withdrawalOf } from "./feed";
import { refetchConcerned } from "./refetching";

const event = (id: number, video_id: number, mask_revision: number | null): NewsEvent => ({
  id,
  what: mask_revision === null ? "erased" : "masked",
  video_id,
  mask_revision,
  actor_id: 1,
  actor_name: "Admin",
});

const reply = (events: NewsEvent[], ...jobs: Partial<Schemas["Job"]>[]) =>
  ({ events, jobs }) as Schemas["News"];

test("an event that comes twice is told once, and one that comes late is told too", () => {
  const first = hear(undefined, reply([event(5, 1, 1)]));
  const second = hear(first.feed, reply([event(4, 2, 1), event(5, 1, 1)]));
  expect(second.events.map(({ id }) => id)).toEqual([4]);
});

test("a job is news when it appears, moves on or ends, and not while it stands still", () => {
  const running = { id: 1, state: "running", progress: 0 } as const;
  const topics = (before: Schemas["News"], job: Partial<Schemas["Job"]>) =>
    hear(hear(undefined, before).feed, reply([], job)).items.map(({ what }) => what);
  expect(topics(reply([]), running)).toEqual(["job"]);
  expect(topics(reply([], running), running)).toEqual([]);
  expect(topics(reply([], running), { ...running, progress: 0.5 })).toEqual(["progress"]);
  expect(topics(reply([], running), { ...running, state: "done" })).toEqual(["job"]);
});

test("old pictures stay withdrawn after the event has left the news", () => {
  const { feed } = hear(undefined, reply([event(1, 1, 2), event(2, 2, null)]));
  const { masks } = hear(feed, reply([])).feed;
  const of = (video_id: number, mask_revision: number) =>
    withdrawalOf(masks, { video_id, mask_revision });
  expect([of(1, 1), of(1, 2), of(1, 3)]).toEqual(["masked", null, null]);
  expect([of(2, 0), of(3, 0)]).toEqual(["erased", null]);
});

const LABELLED: Item[] = [{ what: "labelled", video_id: 1 }];

function watch(queryFn: () => Promise<string>, meta: QueryMeta) {
  const client = new QueryClient();
  const observer = new QueryObserver(client, { queryKey: ["q"], queryFn, meta, retry: false });
  observer.subscribe(() => undefined);
  return { client, observer };
}

test("a request in flight is followed by one more, however much news comes meanwhile", async () => {
  let answer: (data: string) => void;
  const slow = new Promise<string>((resolve) => (answer = resolve));
  const queryFn = vi.fn(async () => "after").mockReturnValueOnce(slow);
  const { client, observer } = watch(queryFn, { news: ["labelled"] });
  const refetches = [refetchConcerned(client, LABELLED), refetchConcerned(client, LABELLED)];
  answer!("before");
  await Promise.all(refetches);
  expect(observer.getCurrentResult().data).toBe("after");
  expect(queryFn).toHaveBeenCalledTimes(2);
});

test.each<[QueryMeta, number]>([
  [{ news: ["labelled"], videoId: 1 }, 2],
  [{ news: ["labelled"], videoId: 2 }, 1],
  [{ news: ["masked"] }, 1],
  [{}, 1],
])("a label on video 1 has %j asked %i times in all", async (meta, times) => {
  const queryFn = vi.fn(async () => "data");
  await refetchConcerned(watch(queryFn, meta).client, LABELLED);
  expect(queryFn).toHaveBeenCalledTimes(times);
});

test.each([
  [503, "data"],
  [404, undefined],
])("after error %i, a reply with no news leaves a query with %s", async (status, data) => {
  const queryFn = vi.fn(async () => "data").mockRejectedValueOnce(new ApiError(status, ""));
  const { client, observer } = watch(queryFn, { news: ["labelled"] });
  await vi.waitFor(() => expect(observer.getCurrentResult().isError).toBe(true));
  await refetchConcerned(client, []);
  expect(observer.getCurrentResult().data).toBe(data);
});
