import { Anchor, Badge, Group, Text } from "@mantine/core";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { editorPath } from "@/features/surgical/paths";
import { ratingsOf, useIsAdjudicator, useRatings } from "@/features/surgical/raters/api";
import { comparisonPath } from "@/features/surgical/raters/paths";
import { standingTracks } from "@/features/surgical/track";
import { percent, plural } from "@/shared/format";
import { useProject } from "@/shared/project";

import { useLabellingSummaries } from "./api";

interface Props {
  video: Schemas["Video"];
  pageIds: number[];
}

/** Nothing, in a project with one track and no raters. */
export function TracksAndRaters({ video, pageIds }: Props) {
  const [, ...others] = standingTracks(useProject());
  const { ratings, lock } = ratingsOf(useRatings(pageIds).data, video.id);
  const isAdjudicator = useIsAdjudicator();
  const counted = ratings.filter(({ is_qualification }) => isAdjudicator && !is_qualification);
  const handedIn = counted.filter(({ submitted_at }) => submitted_at).length;
  if (others.length + counted.length === 0 && !lock) return null;
  return (
    <Group gap="2px 12px" mt={3}>
      {others.map((track) => (
        <TrackProgress key={track.id} video={video} pageIds={pageIds} track={track} />
      ))}
      {counted.length > 0 && (
        <Anchor component={Link} to={comparisonPath(video.project_id, video.id)} size="xs">
          {handedIn} of {plural(counted.length, "rater")} handed in
        </Anchor>
      )}
      {lock && <Badge size="sm">Locked</Badge>}
    </Group>
  );
}

function TrackProgress({ video, pageIds, track }: Props & { track: Schemas["Track"] }) {
  const share = useLabellingSummaries(pageIds, track.id).data?.get(video.id)?.labelled_share;
  if (share === undefined) return null;
  const to = editorPath(video.project_id, video.id, { trackId: track.id });
  return (
    <Anchor component={Link} to={to} size="xs" c="dimmed">
      {track.name}:{" "}
      <Text span inherit c="bright">
        {track.kind === "whole_video" ? (share ? "chosen" : "not chosen") : percent(share)}
      </Text>
    </Anchor>
  );
}
