import type { Room } from "./useRoom";

/** Throws unless all that was done so far has reached the server. */
export async function saveAll({ looking, work }: Room) {
  looking.report();
  if (!(await work.queue.flush())) throw new Error("Not all of your changes are saved.");
}
