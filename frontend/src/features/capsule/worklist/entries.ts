import type { Schemas } from "@/api/client";

export type Entry = Schemas["WorklistEntry"];

export const STATES: Record<Entry["state"], { label: string; color: string }> = {
  processing: { label: "Processing", color: "gray" },
  failed: { label: "Failed", color: "red" },
  held: { label: "Held", color: "yellow" },
  ready: { label: "Ready", color: "blue" },
  in_review: { label: "In review", color: "yellow" },
  signed: { label: "Signed", color: "teal" },
};
