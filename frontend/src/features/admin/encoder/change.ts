import type { Schemas } from "@/api/client";

export type Compared = Pick<Schemas["Model"], "version" | "active"> & {
  encoder: Pick<Schemas["Encoder"], "id" | "tuned_from_id">;
  comparison: { against_version: number } | null;
};

const pretrainedOf = ({ encoder }: Compared) => encoder.tuned_from_id ?? encoder.id;

/**
 * A change of encoder that is still open: the model to go back to and, once a round has compared
 * them, the one on the new encoder. `models` are newest first.
 */
export function openChange<Model extends Compared>(encoderId: number, models: Model[]) {
  const [newest] = models;
  const isEarlier = (model: Model) => pretrainedOf(model) !== encoderId;
  const rival = models.find((model) => model.version === newest?.comparison?.against_version);
  if (newest && !isEarlier(newest) && rival && isEarlier(rival) && (newest.active || rival.active))
    return { earlier: rival, challenger: newest };
  const active = models.find((model) => model.active);
  return active && isEarlier(active) ? { earlier: active } : null;
}
