import { clock, plural } from "@/shared/format";
import type { ResultsProps } from "@/shared/kinds";
import { useRoundsScope } from "@/shared/rounds/scope";
import { Facts } from "@/shared/ui/Facts";
import { Section } from "@/shared/ui/Page";
import { listed } from "@/shared/rounds/settings";
import { useVideoNames } from "@/shared/videos/search";

/** Settings that have lines of their own. */
const SHOWN_ELSEWHERE = ["architecture", "seed", "strategy"];

export function Provenance({ round, model }: ResultsProps) {
  const { factsOf } = useRoundsScope().rounds;
  const trained = useVideoNames(model.training_video_ids) || "None";
  const validated = useVideoNames(model.validation_video_ids) || "None";
  const tuned = useVideoNames(model.encoder_video_ids) || "None";
  const { started_at, finished_at } = round.job;
  const facts = {
    ...factsOf(round, model),
    "Trained on": trained,
    "Validated on": validated,
    Encoder: model.encoder?.label,
    Features: model.encoder_version,
    "Fine-tuned":
      round.depth === "thorough"
        ? `In this round, for ${plural(round.epochs, "epoch")}`
        : model.is_fine_tuned && "In an earlier round",
    "Fine-tuned on": model.is_fine_tuned && tuned,
    Seed: String(round.seed),
    Settings: listed(
      Object.entries(model.settings).filter(([name]) => !SHOWN_ELSEWHERE.includes(name)),
    ),
    Took:
      started_at && finished_at && clock((Date.parse(finished_at) - Date.parse(started_at)) / 1000),
  };
  return (
    <Section title={`How model ${model.version} was made`}>
      <Facts facts={facts} />
    </Section>
  );
}
