import { Badge, Button, Group, NativeSelect, Text, Title } from "@mantine/core";
import { useEffect, useEffectEvent } from "react";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import clipClasses from "@/features/surgical/clips/clips.module.css";
import { Screen } from "@/features/surgical/editor/Screen";
import { GUIDE_KEY, LabelGuide } from "@/features/surgical/guide/LabelGuide";
import { editorPath } from "@/features/surgical/paths";
import { openRating, ratingsOf, useRatings } from "@/features/surgical/raters/api";
import { LockButton } from "@/features/surgical/raters/LockButton";
import { useTrack } from "@/features/surgical/track";
import { TrackScope, TrackSwitch } from "@/features/surgical/TrackSwitch";
import { clock } from "@/shared/format";
import { KeyButton } from "@/shared/keys/KeyButton";
import { KeyHelp, type KeyList } from "@/shared/keys/KeyHelp";
import { useKeys } from "@/shared/keys/useKeys";
import { useFootage, useFrameTimes } from "@/shared/player/useFootage";
import { usePlayer } from "@/shared/player/usePlayer";
import { useUser } from "@/shared/session";
import { EmptyState } from "@/shared/ui/EmptyState";
import { Loaded } from "@/shared/ui/Loaded";
import { RoutedVideo } from "@/shared/videos/RoutedVideo";

import { type Comparison, useComparison } from "./api";
import classes from "./comparison.module.css";
import { Lanes } from "./Lanes";
import { Panel } from "./Panel";
import { useSettling } from "./useSettling";

const KEYS: KeyList = {
  Settling: [
    ["1 … 9", "Take that rater’s version"],
    ["B", "The boundary is at this frame"],
    ["Y N", "Present or absent throughout, where labels overlap"],
    ["/", "Another label throughout"],
    ["Z", "Undo"],
    ["↑ ↓", "Previous disagreement, next disagreement"],
    GUIDE_KEY,
  ],
  Watching: [
    ["Space", "Play or pause"],
    [", .", "Slower, faster"],
    ["← →", "One frame"],
    ["Shift ← →", "One second"],
    ["Home End", "Start or end of the disagreement"],
  ],
};

interface Props {
  video: Schemas["Video"];
  frameTimes: Schemas["FrameTimes"];
  comparison: Comparison;
  isLocked: boolean;
}

export function ComparisonPage() {
  return (
    <RoutedVideo>
      {(video) => (
        <TrackScope>
          <Operation video={video} />
        </TrackScope>
      )}
    </RoutedVideo>
  );
}

function Operation({ video }: Pick<Props, "video">) {
  const { ratings, lock } = ratingsOf(useRatings([video.id]).data, video.id);
  const [user, track] = [useUser(), useTrack()];
  const [times, compared] = [useFrameTimes(video.id), useComparison(video.id)];
  const awaited = ratings.filter((each) => !each.submitted_at && !each.is_qualification);
  const toEditor = (
    <Button
      component={Link}
      to={editorPath(video.project_id, video.id, { trackId: track.id })}
      variant="default"
      size="compact-sm"
    >
      Open in the editor
    </Button>
  );
  if (openRating(ratings, user.id)) {
    return (
      <EmptyState title="You are rating this operation" action={toEditor}>
        The other raters’ timelines appear here once you have handed yours in.
      </EmptyState>
    );
  }
  const desk = (frameTimes: Props["frameTimes"], comparison: Comparison) =>
    comparison.timelines.length > 0 ? (
      <Desk video={video} frameTimes={frameTimes} comparison={comparison} isLocked={!!lock} />
    ) : (
      <EmptyState title={`No rater has handed in “${track.name}”`} />
    );
  return (
    <div className={clipClasses.desk}>
      <Group gap="xs" wrap="nowrap" mih={28}>
        <Title order={1} size="h5" lineClamp={1}>
          Raters of {video.name}
        </Title>
        <TrackSwitch />
        <Text size="sm" c="yellow" flex={1} truncate>
          {awaited.length > 0 && `Still rating: ${awaited.map((it) => it.rater_name).join(", ")}`}
        </Text>
        {lock && <Badge>Locked</Badge>}
        {toEditor}
        <LockButton video={video} />
      </Group>
      <Loaded query={times}>
        {(frameTimes) => <Loaded query={compared}>{(found) => desk(frameTimes, found)}</Loaded>}
      </Loaded>
    </div>
  );
}

function Desk({ video, frameTimes, comparison, isLocked }: Props) {
  const [track, footage] = [useTrack(), useFootage(video, frameTimes)];
  const [videoRef, player] = usePlayer(footage);
  const settling = useSettling(video.id, comparison, isLocked);
  const { current, labelId, previous, next, undo } = settling;

  const showStart = () => current && player.stopAt(current.start_frame);
  const onArrival = useEffectEvent(showStart);
  useEffect(() => void onArrival(), [current?.start_frame, current?.phase_id]);

  const skip = (byS: number) =>
    player.seek(footage.frameAt(footage.timeOf(player.playhead) + byS + 1e-6));
  useKeys({
    " ": player.toggle,
    ",": player.slower,
    ".": player.faster,
    home: showStart,
    end: () => current && player.stopAt(current.end_frame),
    arrowup: previous,
    arrowdown: next,
    z: undo,
  });
  useKeys(
    {
      arrowleft: () => player.stopAt(player.playhead - 1),
      arrowright: () => player.stopAt(player.playhead + 1),
      "shift+arrowleft": () => skip(-1),
      "shift+arrowright": () => skip(1),
    },
    { repeats: true },
  );

  const shared = { comparison, settling, footage, player };
  return (
    <>
      <div className={classes.stage}>
        <Screen videoRef={videoRef} player={player} />
        <Panel isLocked={isLocked} {...shared} />
      </div>
      <Group gap={4} wrap="nowrap">
        <KeyButton shortcut="Space" onClick={player.toggle}>
          {player.isPlaying ? "Pause" : "Play"}
        </KeyButton>
        <KeyButton shortcut="↑" onClick={previous} disabled={!previous}>
          Previous
        </KeyButton>
        <KeyButton shortcut="↓" onClick={next} disabled={!next}>
          Next
        </KeyButton>
        <KeyButton shortcut="Z" onClick={undo} disabled={!undo}>
          Undo
        </KeyButton>
        <Text size="sm" c="dimmed" ml="xs" flex={1} truncate>
          {clock(footage.timeOf(player.playhead))} / {clock(footage.durationS)} · Frame{" "}
          {player.playhead} · {player.speed}×
        </Text>
        {labelId !== null && (
          <NativeSelect
            aria-label="Label shown"
            size="xs"
            data={track.phases.map(({ id, name }) => ({ value: String(id), label: name }))}
            value={labelId}
            onChange={({ currentTarget }) => {
              settling.showLabel(Number(currentTarget.value));
              currentTarget.blur();
            }}
          />
        )}
        <LabelGuide videoId={video.id} frame={player.playhead} />
        <KeyHelp list={KEYS} />
      </Group>
      <Lanes {...shared} />
    </>
  );
}
