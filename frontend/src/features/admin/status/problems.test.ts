import { expect, test } from "vitest";

import { problemsOf } from "./problems";

const queue = { workers: 1, waiting: 9, running: 1, oldest_wait_s: 60, recent_failures: 0 };
const healthy = {
  broker: { is_embedded: false, is_reachable: true },
  bucket: { url: "s3://footage", is_reachable: true },
  disk: { total_bytes: 100e9, free_bytes: 50e9, reserve_bytes: 10e9 },
  queues: [{ ...queue, name: "model" as const }],
};

const titles = (changes: Partial<typeof healthy>) =>
  problemsOf({ ...healthy, ...changes }).map(({ title }) => title);

test("a busy installation has no problem", () => {
  expect(titles({})).toEqual([]);
});

test("a lost bucket is named", () => {
  const bucket = { ...healthy.bucket, is_reachable: false };
  expect(titles({ bucket })).toEqual(["The bucket cannot be reached"]);
});

test("the reserve does not count as space", () => {
  const withFree = (free_bytes: number) => titles({ disk: { ...healthy.disk, free_bytes } });
  expect(withFree(12.5e9)).toEqual(["Only 2.5 GB is left for footage"]);
  expect(withFree(9e9)).toEqual(["No space is left for footage"]);
});

test("a queue without a worker and a lost broker are both named", () => {
  const broker = { is_embedded: false, is_reachable: false };
  expect(titles({ broker, queues: [{ ...queue, name: "model", workers: 0 }] })).toEqual([
    "No worker serves the model queue",
    "The broker cannot be reached",
  ]);
});
