import type { Schemas } from "@/api/client";
import { listed } from "@/shared/rounds/settings";

type Options = Schemas["GraphOptions-Input"];
export type Choice = Exclude<keyof Options, "layers">;

/** The capsule paper's variants, by name. */
export const CHOICES: { [Name in Choice]: Record<NonNullable<Options[Name]>, string> } = {
  aggregation: { lstm: "LSTM", gru: "GRU", mean: "Mean", max: "Max" },
  edges: {
    cosine: "Cosine",
    correlation: "Correlation",
    euclidean: "Euclidean",
    nearest: "Nearest-neighbour",
  },
  readout: { attention: "Attention", mean: "Mean", sum: "Sum", max: "Max" },
  labels: { frames: "Frames", segments: "Segments only" },
};

export function describeArchitecture({ settings }: Schemas["Model"]): string {
  const { layers, aggregation, edges, readout, labels, ...rest } = settings.architecture as {
    [Name in keyof Options]-?: NonNullable<Options[Name]>;
  };
  const graph = layers
    ? [
        `${layers}-layer graph`,
        `${CHOICES.edges[edges]} edges`,
        `${CHOICES.aggregation[aggregation]} aggregation`,
      ]
    : ["No graph"];
  return [
    ...graph,
    `${CHOICES.readout[readout]} readout`,
    // The first release's models name none, and had only segments' labels.
    labels === "frames" ? "frame labels" : "segment labels only",
    listed(Object.entries(rest)),
  ].join(" · ");
}
