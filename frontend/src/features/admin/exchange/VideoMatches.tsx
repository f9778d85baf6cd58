import { Button, Group, NativeSelect, Table, Text } from "@mantine/core";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { percent, plural } from "@/shared/format";
import { useNouns } from "@/shared/nouns";
import { Section } from "@/shared/Page";
import { useProject } from "@/shared/project";
import { TableHead } from "@/shared/TableHead";
import { useVideos } from "@/shared/videos/api";
import type { Question } from "./api";
import { LeaveOut } from "./LeaveOut";
import { MatchSelect, MentionCell } from "./Mention";
import { capitalised } from "./wording";

const COMPLETENESS = [
  { value: "", label: "Choose…", disabled: true },
  { value: "true", label: "Yes: unlisted frames are normal" },
  { value: "false", label: "No, or not known" },
];

export function VideoMatches(question: Question) {
  const { preview, choose } = question;
  const nouns = useNouns();
  const isCapsule = useProject().kind === "capsule";
  // Sorted once, so that a row stays under the pointer when it gets its match.
  const [foundAtFirst] = useState(() => preview.videos.map((each) => each.video_id !== null));
  const rows = [true, false].flatMap((found) =>
    preview.videos.filter((_, place) => foundAtFirst[place] === found),
  );
  const matchedIds = rows.flatMap((each) => each.video_id ?? []);
  const sayOfAll = (complete: boolean) =>
    choose({ complete: Object.fromEntries(matchedIds.map((id) => [id, complete])) });
  return (
    <Section
      title={capitalised(nouns.videos)}
      description={`${matchedIds.length} of the ${rows.length} in the files matched.`}
    >
      <Group justify="space-between">
        {rows.length > 1 && foundAtFirst.includes(false) && (
          <LeaveOut what="unmatched" label="Leave out those without a match" {...question} />
        )}
        {isCapsule && matchedIds.length > 1 && (
          <Group gap="xs" ml="auto">
            <Button size="xs" variant="default" onClick={() => sayOfAll(true)}>
              All were read completely
            </Button>
            <Button size="xs" variant="default" onClick={() => sayOfAll(false)}>
              None was
            </Button>
          </Group>
        )}
      </Group>
      <Table.ScrollContainer minWidth={700} maxHeight={375} type="native">
        <Table stickyHeader layout="fixed">
          <TableHead
            columns={[
              "In the files",
              "In the project",
              ...(isCapsule ? ["Was it read completely?"] : []),
              "Would get",
            ]}
          />
          <Table.Tbody>
            {rows.map((match) => (
              <Row key={match.name} match={match} {...question} />
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
    </Section>
  );
}

function Row({ match, preview, choices, choose }: Question & { match: Schemas["VideoMatch"] }) {
  const videos = useVideos().data ?? [];
  const { name, video_id: id, fault } = match;
  const effect = preview.effects.find((each) => each.video_id === id);
  const complete = typeof choices.complete === "boolean" ? {} : choices.complete;
  return (
    <Table.Tr>
      <MentionCell mention={match} />
      <Table.Td>
        <MatchSelect
          mention={match}
          value={Object.hasOwn(choices.videos, name) ? choices.videos[name] : (id ?? undefined)}
          options={videos.map((video) => ({ value: String(video.id), label: video.name }))}
          error={fault}
          onChange={(value) =>
            choose({ videos: { ...choices.videos, [name]: value === null ? null : Number(value) } })
          }
        />
      </Table.Td>
      {useProject().kind === "capsule" && (
        <Table.Td>
          {id !== null && !fault && (
            <NativeSelect
              aria-label={`Was ${name} read completely?`}
              data={COMPLETENESS}
              value={String(complete[id] ?? "")}
              error={!(id in complete)}
              onChange={({ target }) =>
                choose({ complete: { ...complete, [id]: target.value === "true" } })
              }
            />
          )}
        </Table.Td>
      )}
      <Table.Td>
        {effect && `${plural(effect.labels, "label")}, on ${percent(effect.covered_share)} of it`}
        {effect?.replaces && (
          <Text size="xs" c="yellow">
            Replaces {effect.replaces}
          </Text>
        )}
      </Table.Td>
    </Table.Tr>
  );
}
