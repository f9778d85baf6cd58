import { Button, Group, Text } from "@mantine/core";
import type { Schemas } from "@/api/client";
import { JobProgress } from "@/shared/jobs/JobProgress";
import { useIsAdmin } from "@/shared/session";
import { useRetryVideo } from "./api";

const HELD = { duplicate: "Duplicate", damage: "Held", release: "Not screened" };

/** Why a video is not ready: its job's progress, or why it failed or is held. */
export function NotReady({ video }: { video: Schemas["Video"] }) {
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
          {video.held_for ? "Keep anyway" : "Retry"}
        </Button>
      )}
    </Group>
  );
}
