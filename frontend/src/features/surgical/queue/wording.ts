import { clock } from "@/shared/format";
import type { Answer } from "./api";
import type { Refusal } from "./outbox";

export function describePlace({ clip, sample = clip.sample }: Answer): string {
  const timeS = clip.filmstrip?.times_s[sample - clip.filmstrip.first_sample] ?? clip.time_s;
  return `${clip.video_name} at ${clock(timeS)}`;
}

export const describeRefusal = ({ change: { kind, answer }, reason }: Refusal) =>
  `Your ${kind} for ${describePlace(answer)} was not saved. ${reason}`;
