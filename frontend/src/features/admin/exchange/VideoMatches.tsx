import { Group, Table, Text } from "@mantine/core";
import { useState } from "react";

import type { Schemas } from "@/api/client";
import { capitalised, percent, plural } from "@/shared/format";
import { type ImportQuestion, useKind } from "@/shared/kinds";
import { useProject } from "@/shared/project";
import { Section } from "@/shared/ui/Page";
import { TableHead } from "@/shared/ui/TableHead";
import { useVideosById } from "@/shared/videos/search";
import { VideoPicker } from "@/shared/videos/VideoPicker";

import { LeaveOut } from "./LeaveOut";
import { matchField, MentionCell } from "./Mention";
import { someOf } from "./wording";

export function VideoMatches(question: ImportQuestion) {
  const { preview } = question;
  const { nouns, exchange } = useKind();
  const asked = exchange.videoQuestion;
  // Sorted once, so that a row stays under the pointer when it gets its match.
  const [missedAtFirst] = useState(
    () => new Set(preview.videos.filter((each) => !each.video_id).map((each) => each.name)),
  );
  const rows = [false, true].flatMap((missed) =>
    preview.videos.filter((each) => missedAtFirst.has(each.name) === missed),
  );
  const matchedIds = rows.flatMap((each) => each.video_id ?? []);
  const matched = useVideosById(matchedIds).data;
  return (
    <Section
      title={capitalised(nouns.videos)}
      description={`${matchedIds.length} of the ${rows.length} in the files matched.`}
    >
      <Group justify="space-between">
        {rows.length > 1 && rows.some((each) => missedAtFirst.has(each.name) || !each.video_id) && (
          <LeaveOut what="unmatched" label="Leave out those without a match" {...question} />
        )}
        {asked && matchedIds.length > 1 && <asked.ForAll videoIds={matchedIds} {...question} />}
      </Group>
      <Table.ScrollContainer minWidth={700} maxHeight={375} type="native">
        <Table stickyHeader layout="fixed">
          <TableHead
            columns={[
              "In the files",
              "In the project",
              ...(asked ? [asked.heading] : []),
              "Would get",
            ]}
          />
          <Table.Tbody>
            {rows.map((match) => (
              <Row
                key={match.name}
                match={match}
                matchedName={matched?.get(match.video_id ?? 0)?.name ?? "…"}
                {...question}
              />
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
    </Section>
  );
}

interface RowProps extends ImportQuestion {
  match: Schemas["VideoMatch"];
  matchedName: string;
}

function Row({ match, matchedName, ...question }: RowProps) {
  const { preview, choices, choose } = question;
  const asked = useKind().exchange.videoQuestion;
  const { name, video_id: id, fault } = match;
  const effect = preview.effects.find((each) => each.video_id === id);
  const project = useProject();
  const field = matchField({
    mention: match,
    value: Object.hasOwn(choices.videos, name) ? choices.videos[name] : (id ?? undefined),
    error: fault,
    onChange: (value) =>
      choose({ videos: { ...choices.videos, [name]: value === null ? null : Number(value) } }),
  });
  return (
    <Table.Tr>
      <MentionCell mention={match} />
      <Table.Td>
        <VideoPicker
          projectId={project.id}
          chosenName={field.value === String(id) ? matchedName : undefined}
          {...field}
        />
      </Table.Td>
      {asked && (
        <Table.Td>
          {id !== null && !fault && <asked.ForOne videoId={id} name={name} {...question} />}
        </Table.Td>
      )}
      <Table.Td>
        {effect && `${plural(effect.labels, "label")}, on ${percent(effect.covered_share)} of it`}
        {effect && effect.raters.length > 0 && (
          <Text size="xs" c="dimmed">
            Own timelines for {someOf(effect.raters)}
          </Text>
        )}
        {effect?.replaces && (
          <Text size="xs" c="yellow">
            Replaces {effect.replaces}
          </Text>
        )}
      </Table.Td>
    </Table.Tr>
  );
}
