import type { Schemas } from "@/api/client";

import { QUEUE_WORK, size } from "./wording";

/** What a capsule study takes. */
const LOW_SPACE_BYTES = 4e9;

interface Problem {
  title: string;
  advice: string;
}

export const spareBytes = (disk: Schemas["DiskStatus"]) =>
  Math.max(disk.free_bytes - disk.reserve_bytes, 0);

export const isLow = (disk: Schemas["DiskStatus"]) => spareBytes(disk) < LOW_SPACE_BYTES;

export function problemsOf(
  status: Pick<Schemas["Status"], "broker" | "bucket" | "disk" | "queues">,
) {
  const problems: Problem[] = status.queues
    .filter((queue) => queue.workers === 0)
    .map(({ name }) => ({
      title: `No worker serves the ${name} queue`,
      advice: `${QUEUE_WORK[name]} wait until one does. A worker takes up to a minute to start. If none is starting, run “endoloop worker”.`,
    }));
  if (!status.broker.is_reachable) {
    problems.push({
      title: "The broker cannot be reached",
      advice: "New jobs are kept, and start when it is back. Labelling and reading go on.",
    });
  }
  if (status.bucket?.is_reachable === false) {
    problems.push({
      title: "The bucket cannot be reached",
      advice: `Until ${status.bucket.url} is back, no footage can be shown or added, and jobs wait. The server’s log has the cause.`,
    });
  }
  if (isLow(status.disk)) {
    const spare = spareBytes(status.disk);
    problems.push({
      title: spare ? `Only ${size(spare)} is left for footage` : "No space is left for footage",
      advice: `Videos that do not fit are refused. ${status.bucket ? "Enlarge the server’s disk." : "Delete some, or enlarge the disk."}`,
    });
  }
  return problems;
}
