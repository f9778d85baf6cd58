import { Badge, Button, Group, Progress, Stack, Table, Text } from "@mantine/core";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { useOpenThreads } from "@/features/surgical/comments/api";
import { OpenThreads } from "@/features/surgical/comments/OpenThreads";
import { editorPath } from "@/features/surgical/paths";
import { openRating, ratingsOf, useRatings } from "@/features/surgical/raters/api";
import { percent, plural } from "@/shared/format";
import { Refusal } from "@/shared/ui/Refusal";
import { Name } from "@/shared/ui/Name";
import { useIsAdmin, useUser } from "@/shared/session";
import { TableHead } from "@/shared/ui/TableHead";
import { AssigneeSelect } from "@/shared/videos/AssigneeSelect";
import { useChangeVideo } from "@/shared/videos/changes";
import { Missing } from "@/shared/videos/Missing";
import { NotReady } from "@/shared/videos/NotReady";
import { SplitSelect } from "@/shared/videos/SplitSelect";
import { VideoMenu } from "@/shared/videos/VideoMenu";

import { useLabellingSummaries } from "./api";
import { OperationTitle } from "./OperationTitle";
import { TracksAndRaters } from "./TracksAndRaters";

type Video = Schemas["Video"];
type Summary = Schemas["VideoLabelling"];

const USES = { train: "Training", validation: "Validation", test: "Test" };

const HEADINGS = ["Operation", "Patient", "Used for", "Surgeon", "Progress"];

export function OperationsTable({ videos }: { videos: Video[] }) {
  const pageIds = videos.map(({ id }) => id);
  const [summaries, ratings] = [useLabellingSummaries(pageIds), useRatings(pageIds)];
  const threads = useOpenThreads(pageIds).data;
  return (
    <>
      <Refusal error={summaries.error ?? ratings.error} />
      <Table stickyHeader horizontalSpacing={6}>
        <TableHead columns={HEADINGS} hasActions />
        <Table.Tbody>
          {videos.map((video) => (
            <Row
              key={video.id}
              video={video}
              pageIds={pageIds}
              summary={summaries.data?.get(video.id)}
              threads={threads?.find(({ video_id }) => video_id === video.id)}
            />
          ))}
        </Table.Tbody>
      </Table>
    </>
  );
}

interface RowProps {
  video: Video;
  /** Rows ask about all of them, and so share their requests. */
  pageIds: number[];
  summary?: Summary;
}

function Row({ threads, ...props }: RowProps & { threads?: Schemas["OpenThreads"] }) {
  const { video } = props;
  const admin = useIsAdmin();
  return (
    <Table.Tr>
      <Table.Td>
        <OperationTitle video={video} />
        <Missing video={video} />
        {threads && <OpenThreads video={video} open={threads} />}
      </Table.Td>
      <Table.Td>
        <Name maw={120}>{video.patient_code}</Name>
      </Table.Td>
      <Table.Td>{admin ? <SplitSelect video={video} /> : USES[video.split]}</Table.Td>
      <Table.Td>
        {admin ? <SurgeonSelect video={video} /> : <Name>{video.assignee?.name ?? "Anyone"}</Name>}
      </Table.Td>
      <Table.Td w="30%">
        {video.state === "ready" ? <Work {...props} /> : <NotReady video={video} />}
      </Table.Td>
      <Table.Td>
        <Group gap={4} wrap="nowrap" justify="end">
          {video.has_pictures && (
            <Button
              component={Link}
              to={editorPath(video.project_id, video.id)}
              variant="default"
              size="compact-sm"
            >
              Open
            </Button>
          )}
          <VideoMenu video={video} />
        </Group>
      </Table.Td>
    </Table.Tr>
  );
}

function SurgeonSelect({ video }: { video: Video }) {
  const change = useChangeVideo(video);
  return (
    <AssigneeSelect
      video={video}
      among="surgeon"
      disabled={change.isPending}
      onAssign={(assignee_id) => change.mutate({ assignee_id })}
    />
  );
}

/** A rater would take the project's progress for their own. */
function Work({ video, pageIds, summary }: RowProps) {
  const [user, { ratings }] = [useUser(), ratingsOf(useRatings(pageIds).data, video.id)];
  if (openRating(ratings, user.id)) return <Badge color="yellow">Yours to rate</Badge>;
  return (
    <>
      <Labelled summary={summary} />
      <TracksAndRaters video={video} pageIds={pageIds} />
    </>
  );
}

function Labelled({ summary }: { summary?: Summary }) {
  if (!summary) return null;
  return (
    <Stack gap={3}>
      <Group gap={4}>
        <Text size="sm" mr="auto">
          {percent(summary.labelled_share)} labelled
        </Text>
        {summary.to_recheck > 0 && (
          <Badge color="yellow">{plural(summary.to_recheck, "label")} to recheck</Badge>
        )}
        <Stage summary={summary} />
      </Group>
      <Progress
        size="sm"
        color="teal.6"
        aria-label="Labelled"
        value={summary.labelled_share * 100}
      />
      <Text size="xs" c="dimmed">
        {plural(summary.queued, "clip")} queued · {summary.answers} answered
      </Text>
    </Stack>
  );
}

function Stage({ summary }: { summary: Summary }) {
  if (summary.confirmed) return <Badge>Confirmed</Badge>;
  if (summary.awaits_full_labelling) return <Badge color="gray">To label in full</Badge>;
  return summary.finished && <Badge color="blue">Ready to confirm</Badge>;
}
