import { Button, Group, Stack, Text } from "@mantine/core";
import { type KeyboardEvent, type PointerEvent, useMemo, useState } from "react";

import type { Schemas } from "@/api/client";
import { mediaOf, stillUrl } from "@/api/media";
import { capitalised, clock } from "@/shared/format";
import { useNouns } from "@/shared/kinds";
import { useFrameTimes } from "@/shared/player/useFootage";
import { useProject } from "@/shared/project";
import { placeOf, spanAt } from "@/shared/spans";
import { Loaded } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Page";
import { useVideosById } from "@/shared/videos/search";
import { VideoPicker } from "@/shared/videos/VideoPicker";

import { Lanes } from "./Lanes";
import classes from "./timeline.module.css";

type Lane = Schemas["ImportLane"];

interface Props {
  timeline: Schemas["ImportTimeline"];
  videoIds: number[];
  onPick: (videoId: number) => void;
}

export function Timeline({ timeline: { video_id, lanes }, videoIds, onPick }: Props) {
  const [project, video] = [useProject(), useVideosById([video_id]).data?.get(video_id)];
  const noun = capitalised(useNouns().video);
  return (
    <Section
      title="Timeline"
      description="Do the labels fit the picture? A wrong rate or start shows most near the end."
    >
      {videoIds.length > 1 && (
        <VideoPicker
          aria-label={`${noun} on the timeline`}
          maw={340}
          projectId={project.id}
          among={{ ids: videoIds }}
          value={String(video_id)}
          chosenName={video?.name}
          onChange={(id) => onPick(Number(id))}
        />
      )}
      <Loaded query={useFrameTimes(video_id)}>
        {(times) => video && <Viewer key={video_id} video={video} times={times} lanes={lanes} />}
      </Loaded>
    </Section>
  );
}

interface ViewerProps {
  video: Schemas["Video"];
  times: Schemas["FrameTimes"];
  lanes: Lane[];
}

/** Moves among the samples, as those have stills, with the video's mask on them. */
function Viewer({ video, times: { times_s, samples }, lanes }: ViewerProps) {
  const last = samples.length - 1;
  const changes = useMemo(() => {
    const edges = lanes.flatMap(({ spans }) => spans.flatMap((x) => [x.start_frame, x.end_frame]));
    const firstFrom = (frame: number) => Math.min(placeOf(samples, frame - 1, Number) + 1, last);
    return [...new Set(edges.map(firstFrom))].toSorted((one, other) => one - other);
  }, [lanes, samples, last]);
  const [picked, setPicked] = useState<number>();
  // An operation's first frames are often black, or outside the body.
  const sample = picked ?? changes.find((each) => each > 0 && each < last) ?? last >> 1;
  const go = (to: number) => setPicked(Math.max(0, Math.min(to, last)));
  const previous = changes.findLast((each) => each < sample);
  const next = changes.find((each) => each > sample);

  const frame = samples[sample] ?? 0;
  const moment = `${clock(times_s[frame] ?? 0)} · frame ${frame.toLocaleString("en")}`;
  const here = [...new Set(lanes.flatMap(({ spans }) => spanAt(spans, frame)?.name ?? []))];
  const labels = here.join(", ") || "No label";

  const onKeyDown = (event: KeyboardEvent) => {
    const step = event.shiftKey ? 10 : 1;
    const moves: Record<string, number> = {
      ArrowLeft: sample - step,
      ArrowRight: sample + step,
      PageUp: previous ?? sample,
      PageDown: next ?? sample,
      Home: 0,
      End: last,
    };
    const to = moves[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    go(to);
  };
  const point = ({ buttons, clientX, currentTarget }: PointerEvent) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    if (buttons === 1) go(placeOf(samples, ((clientX - left) / width) * times_s.length, Number));
  };

  return (
    <div className={classes.viewer}>
      <Stack gap={4}>
        <Still url={stillUrl(mediaOf(video), sample)} video={video} />
        <Text size="sm" fw={600} lineClamp={2}>
          {labels}
        </Text>
        <Text size="sm" c="dimmed">
          {moment}
        </Text>
      </Stack>
      <Stack gap="xs" miw={0}>
        <div className={classes.scroller}>
          <div className={classes.lanes}>
            <Lanes lanes={lanes} timesS={times_s} />
            <div
              className={classes.slider}
              role="slider"
              tabIndex={0}
              aria-label={`Moment of ${video.name}`}
              aria-valuemin={0}
              aria-valuemax={last}
              aria-valuenow={sample}
              aria-valuetext={`${moment}: ${labels}`}
              onKeyDown={onKeyDown}
              onPointerDown={point}
              onPointerMove={point}
            >
              <div style={{ left: `${(100 * frame) / times_s.length}%` }} />
            </div>
          </div>
        </div>
        <Group gap="xs">
          <Button size="xs" variant="default" onClick={() => go(previous ?? sample)}>
            Previous change
          </Button>
          <Button size="xs" variant="default" onClick={() => go(next ?? sample)}>
            Next change
          </Button>
          <Text size="xs" c="dimmed">
            {lanes.length
              ? "Click on the timeline, then step with ← and →."
              : "No label has a place yet."}
          </Text>
        </Group>
      </Stack>
    </div>
  );
}

function Still({ url, video }: { url: string; video: Schemas["Video"] }) {
  const [failed, setFailed] = useState<string>();
  return (
    <div className={classes.still} style={{ aspectRatio: `${video.width} / ${video.height}` }}>
      {failed === url ? (
        <Text size="sm">This picture cannot be shown now.</Text>
      ) : (
        <img src={url} alt={`A frame of ${video.name}`} onError={() => setFailed(url)} />
      )}
    </div>
  );
}
