import { List } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { capitalised, day, plural } from "@/shared/format";
import { useNouns } from "@/shared/kinds";
import { rate, score } from "@/shared/rounds/measures";

import { Facts } from "@/shared/ui/Facts";

const figure = ([name, value]: [string, number]) =>
  name === "auc"
    ? `AUC ${score(value)}`
    : `${capitalised(name.replaceAll("_", " "))} ${rate(value)}`;

/** What a model's file says of it. */
export function ModelCard({ origin }: { origin: Schemas["Origin"] }) {
  const { card } = origin;
  const nouns = useNouns();
  const videos = (count: number) => plural(count, nouns.video, nouns.videos);
  const figures = Object.entries(card.figures).map(figure).join(" · ");
  return (
    <Facts
      facts={{
        Made: day(card.made_on),
        Phases: origin.phases.join(", "),
        "Lesion types": origin.lesion_types.join(", "),
        "Trained on": `${plural(card.examples, "example")} from ${videos(card.videos)}`,
        Measured: figures
          ? `By its maker, on ${videos(card.validation_videos)}: ${figures}`
          : "Not measured",
        Encoder: origin.encoder_name + (card.is_fine_tuned ? ", fine-tuned" : ""),
        Limits: card.limits.length > 0 && (
          <List size="sm">
            {[...new Set(card.limits)].map((limit) => (
              <List.Item key={limit}>{limit}</List.Item>
            ))}
          </List>
        ),
        Licence: card.licence,
      }}
    />
  );
}
