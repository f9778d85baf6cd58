import type { Schemas } from "@/api/client";

export const QUEUE_WORK: Record<Schemas["QueueStatus"]["name"], string> = {
  media: "Decoding and masking",
  model: "Encoding and rounds",
};

export const JOB_NAMES: Record<Schemas["Job"]["kind"], string> = {
  decode: "Decoding",
  screen: "Screening",
  encode: "Encoding",
  round: "Round",
  try_encoder: "Trying an encoder",
  measure: "Measuring on the test set",
  pack: "Packing a model",
  export: "Exporting a dataset",
  describe: "Indexing frames",
  import_labels: "Importing labels",
  assist: "Helping to encode",
};

export function size(bytes: number): string {
  return bytes < 1e12 ? `${(bytes / 1e9).toFixed(1)} GB` : `${(bytes / 1e12).toFixed(2)} TB`;
}
