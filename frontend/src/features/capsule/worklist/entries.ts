import type { Schemas } from "@/api/client";
import { day } from "@/shared/format";
import { isFound } from "@/shared/search";

export const STATES = {
  processing: { label: "Processing", color: "gray" },
  failed: { label: "Failed", color: "red" },
  held: { label: "Held", color: "yellow" },
  ready: { label: "Ready", color: "blue" },
  in_review: { label: "In review", color: "yellow" },
  signed: { label: "Signed", color: "teal" },
};

type State = keyof typeof STATES;

export interface Entry {
  video: Schemas["Video"];
  /** Missing until the study can be read. */
  status?: Schemas["StudyStatus"];
  state: State;
  holder: Schemas["Person"] | null;
}

/** Signed studies last. One that a model is reading again stays readable, and keeps its state. */
export function entriesOf(videos: Schemas["Video"][], statuses: Schemas["StudyStatus"][]): Entry[] {
  const statusOf = new Map(statuses.map((status) => [status.video_id, status]));
  return videos
    .map((video): Entry => {
      const status = statusOf.get(video.id);
      const stopped = video.held_for ? "held" : "failed";
      const unreadable =
        video.state === "failed" || video.state === "held" ? stopped : "processing";
      const holder = status ? status.holder : video.assignee;
      return { video, status, state: status?.state ?? unreadable, holder };
    })
    .toSorted((a, b) => Number(a.state === "signed") - Number(b.state === "signed"));
}

export function matches({ video, holder }: Entry, search: string): boolean {
  const { patient_code, name, recorded_on, device } = video;
  const fields = [patient_code, name, recorded_on, recorded_on && day(recorded_on), device];
  return isFound(search, [...fields, holder?.name]);
}
