import { Badge, Button, Group, Table, type TableTdProps, Text } from "@mantine/core";
import type { MouseEvent, ReactNode } from "react";
import { Link, useNavigate } from "react-router";
import type { Schemas } from "@/api/client";
import { day, percent, plural } from "@/shared/format";
import { useIsAdmin, useUser } from "@/shared/session";
import { Missing } from "@/shared/videos/Missing";
import { NotReady } from "@/shared/videos/NotReady";
import { OriginalName } from "@/shared/videos/OriginalName";
import { SplitSelect } from "@/shared/videos/SplitSelect";
import { VideoMenu } from "@/shared/videos/VideoMenu";
import { Assignee } from "./Assignee";
import { type Entry, STATES } from "./entries";

const ACTIONS = { ready: "Read", in_review: "Resume", signed: "Report" };

export function StudyRow(entry: Entry) {
  const { video, status, state, holder } = entry;
  const admin = useIsAdmin();
  const user = useUser();
  const isAnothers = state !== "signed" && holder !== null && holder.id !== user.id;
  const action = isAnothers ? "View" : status && ACTIONS[status.state];
  const navigate = useNavigate();
  const path = `studies/${video.id}${state === "signed" ? "/report" : ""}`;
  const open = ({ currentTarget, target }: MouseEvent) => {
    // Clicks also arrive from the row's own controls, and from the dialogs that they open.
    const clicked = target as Element;
    const isOnRow = currentTarget.contains(clicked) && !clicked.closest("a, button, select");
    if (status && isOnRow) void navigate(path);
  };
  return (
    <Table.Tr onClick={open} style={status ? { cursor: "pointer" } : undefined}>
      <Cell below={video.recorded_on ? day(video.recorded_on) : "No date"}>
        <Text
          inherit
          fw={600}
          c="bright"
          maw={180}
          lineClamp={2}
          title={video.patient_code}
          style={{ overflowWrap: "anywhere" }}
        >
          {video.patient_code}
        </Text>
      </Cell>
      <Cell visibleFrom="md" below={video.frames !== null && plural(video.frames, "frame")}>
        <Text inherit maw={180} truncate title={video.name}>
          {video.name}
        </Text>
        <OriginalName video={video} />
      </Cell>
      <Cell>
        <Badge color={STATES[state].color} miw="max-content">
          {STATES[state].label}
        </Badge>
        <Missing video={video} />
      </Cell>
      {status && <Flags status={status} video={video} />}
      {status && video.state === "ready" ? (
        <>
          <Cell>{status.lesions || (state === "signed" ? "None" : "–")}</Cell>
          <Cell>{percent(status.frames_seen / (video.frames ?? 1))}</Cell>
        </>
      ) : (
        <Table.Td colSpan={status ? 2 : 3} w={status ? "18%" : "28%"}>
          {video.state !== "ready" && <NotReady video={video} />}
        </Table.Td>
      )}
      <Table.Td>
        <Assignee {...entry} />
      </Table.Td>
      {admin && (
        <Table.Td>
          <SplitSelect video={video} />
        </Table.Td>
      )}
      <Table.Td>
        <Group gap={4} justify="end" wrap="nowrap">
          {status && (
            <Button
              component={Link}
              to={path}
              aria-label={`${action} ${video.name}`}
              size="compact-sm"
              h={30}
              w={72}
              fz="xs"
              variant={state === "signed" ? "default" : "light"}
            >
              {action}
            </Button>
          )}
          <VideoMenu video={video} />
        </Group>
      </Table.Td>
    </Table.Tr>
  );
}

function Flags({ status, video }: { status: Schemas["StudyStatus"]; video: Schemas["Video"] }) {
  if (status.model_hidden)
    return <Cell below={video.split === "test" ? "for testing" : "for validation"}>Hidden</Cell>;
  if (status.model_version === null) {
    return <Cell below={status.by_suspected_blood && "by suspected blood"}>No model yet</Cell>;
  }
  if (status.frames_read !== null) {
    const read = `${status.frames_read.toLocaleString("en")} of ${plural(video.frames ?? 0, "frame")}`;
    return <Cell below={`in ${read}`}>{status.flagged.toLocaleString("en")} so far</Cell>;
  }
  const caveat = status.calibrated ? "" : ", uncalibrated";
  return (
    <Cell below={`of ${plural(status.segments, "segment")}${caveat}`}>
      {status.flagged.toLocaleString("en")}
    </Cell>
  );
}

function Cell({ children, below, ...cell }: TableTdProps & { below?: ReactNode }) {
  return (
    <Table.Td {...cell}>
      {children}
      <Text size="xs" c="dimmed">
        {below}
      </Text>
    </Table.Td>
  );
}
