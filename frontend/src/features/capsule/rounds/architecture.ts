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
};

export function describeArchitecture({ settings }: Schemas["Model"]): string {
  const { layers, aggregation, edges, readout, ...rest } = settings.architecture as {
    [Name in keyof Options]-?: NonNullable<Options[Name]>;
  };
  const graph = layers
    ? [
        `${layers}-layer graph`,
        `${CHOICES.edges[edges]} edges`,
        `${CHOICES.aggregation[aggregation]} aggregation`,
      ]
    : ["No graph"];
  const parts = [...graph, `${CHOICES.readout[readout]} readout`, listed(Object.entries(rest))];
  return parts.join(" · ");
}
