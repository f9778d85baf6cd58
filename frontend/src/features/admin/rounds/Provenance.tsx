import { Table } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { clock, plural } from "@/shared/format";
import { Section } from "@/shared/Page";
import { useProject } from "@/shared/project";
import { useVideos } from "@/shared/videos/api";

import { selectionOf } from "./picking";
import { describeArchitecture, describeSettings } from "./settings";

export function Provenance({ round, model }: { round: Schemas["Round"]; model: Schemas["Model"] }) {
  const surgical = useProject().kind === "surgical";
  const videos = useVideos().data;
  const nameOf = (id: number) =>
    videos ? (videos.find((video) => video.id === id)?.name ?? `video #${id} (erased)`) : "…";
  const names = (ids: number[]) => ids.map(nameOf).join(", ") || "None";
  const { started_at, finished_at } = round.job;
  const facts = {
    Examples: plural(model.examples, surgical ? "labelled clip" : "labelled segment"),
    Effort: surgical && `${plural(model.answers, "answer")} in ${model.minutes.toFixed(1)} minutes`,
    "Trained on": names(model.training_video_ids),
    "Lesion types": model.lesion_types.join(", "),
    "Validated on": names(model.validation_video_ids),
    Encoder: model.encoder_version,
    "Fine-tuned":
      round.depth === "thorough"
        ? `In this round, for ${plural(round.epochs, "epoch")}`
        : model.is_fine_tuned && "In an earlier round",
    "Fine-tuned on": model.is_fine_tuned && names(model.encoder_video_ids),
    Selection: surgical && selectionOf(round, model),
    Seed: String(round.seed),
    Network: !surgical && describeArchitecture(model),
    Settings: describeSettings(model),
    Took:
      started_at && finished_at && clock((Date.parse(finished_at) - Date.parse(started_at)) / 1000),
  };
  return (
    <Section title={`How model ${model.version} was made`}>
      <Table verticalSpacing={5} layout="fixed">
        <Table.Tbody>
          {Object.entries(facts)
            .filter(([, fact]) => fact)
            .map(([name, fact]) => (
              <Table.Tr key={name}>
                <Table.Th scope="row" w={140} c="dimmed" fw={400}>
                  {name}
                </Table.Th>
                <Table.Td style={{ overflowWrap: "anywhere" }}>{fact}</Table.Td>
              </Table.Tr>
            ))}
        </Table.Tbody>
      </Table>
    </Section>
  );
}
