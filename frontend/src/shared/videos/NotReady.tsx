import { Button, Group, Text } from "@mantine/core";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { JobProgress } from "@/shared/jobs/JobProgress";
import { useIsAdmin } from "@/shared/session";

import { useRetryVideo } from "./api";
import { sheetPath, useMayRelease } from "./release";

interface Props {
  video: Schemas["Video"];
}

const HELD = { duplicate: "Duplicate", damage: "Held", release: "Not screened" };

/** Why a video is not ready: its job's progress, or why it failed or is held. */
export function NotReady({ video }: Props) {
  const isForRelease = video.held_for === "release" && video.state !== "processing";
  return isForRelease ? <Unreleased video={video} /> : <Unfinished video={video} />;
}

function Unreleased({ video }: Props) {
  const mayRelease = useMayRelease(video);
  return (
    <Group gap="xs" wrap="nowrap" justify="space-between">
      <Text size="sm" c={mayRelease ? "yellow.4" : "dimmed"} flex={1}>
        Not released yet
      </Text>
      {mayRelease && (
        <Button component={Link} to={sheetPath(video)} size="compact-xs" variant="default">
          Check and release
        </Button>
      )}
    </Group>
  );
}

export function Unfinished({ video }: Props) {
  const retry = useRetryVideo(video.id);
  const admin = useIsAdmin();
  if (video.state === "processing") return <JobProgress job={video.job} />;
  const { failure } = video.job;
  const [kind, color] = video.held_for ? [HELD[video.held_for], "yellow.4"] : ["Failed", "red.4"];
  return (
    <Group gap="xs" wrap="nowrap" justify="space-between">
      <Text size="sm" c={failure ? color : "dimmed"} flex={1} style={{ overflowWrap: "anywhere" }}>
        {failure ? `${kind}: ${failure}` : "Cancelled"}
      </Text>
      {admin && (
        <Button
          size="compact-xs"
          variant="default"
          loading={retry.isPending}
          onClick={() => retry.mutate()}
        >
          {video.held_for && video.held_for !== "release" ? "Keep anyway" : "Retry"}
        </Button>
      )}
    </Group>
  );
}
