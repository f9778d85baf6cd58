import { Anchor, Group, Text, Tooltip } from "@mantine/core";
import { type MouseEvent, useState } from "react";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { editorPath } from "@/features/surgical/paths";
import { Loaded } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Page";
import { phaseColor, phaseOf } from "@/features/surgical/phases";
import { useProject } from "@/shared/project";
import { type FrameRange, spanAt } from "@/shared/spans";

import { useRibbons } from "./api";
import { mistakes } from "./mistakes";
import { PhaseName } from "./PhaseName";
import classes from "./rounds.module.css";

type Ribbon = Schemas["Ribbon"];

const TRACK_NAMES = { truth: "Labelled", online: "Online", whole_video: "Whole video" } as const;
type TrackName = keyof typeof TRACK_NAMES;
const TRACKS = Object.keys(TRACK_NAMES) as TrackName[];

/** The share of an operation that has room for a phase's key. */
const ROOM_FOR_KEY = 0.015;

export function Ribbons({ modelId }: { modelId: number }) {
  return (
    <Section
      title="Along each operation"
      description="Today’s labels against this model’s predictions. A line runs under its mistakes."
    >
      <Loaded query={useRibbons(modelId)}>
        {(ribbons) =>
          ribbons.length ? (
            <>
              <Legend ribbons={ribbons} />
              {ribbons.map((ribbon) => (
                <Operation key={ribbon.video_id} ribbon={ribbon} />
              ))}
            </>
          ) : (
            <Text size="sm">The operations that measured this model have been deleted.</Text>
          )
        }
      </Loaded>
    </Section>
  );
}

function Legend({ ribbons }: { ribbons: Ribbon[] }) {
  const spans = ribbons.flatMap((ribbon) => TRACKS.flatMap((track) => ribbon[track]));
  const shown = new Set(spans.map(({ phase_id }) => phase_id));
  return (
    <Group fz="xs" style={{ rowGap: 4 }}>
      {useProject()
        .phases.filter(({ id }) => shown.has(id))
        .map((phase) => (
          <PhaseName key={phase.id} phase={phase} />
        ))}
    </Group>
  );
}

function Operation({ ribbon }: { ribbon: Ribbon }) {
  const project = useProject();
  return (
    <div role="group" aria-label={ribbon.video_name}>
      <Anchor component={Link} to={editorPath(project.id, ribbon.video_id)} size="sm">
        {ribbon.video_name}
      </Anchor>
      {(ribbon.is_masked_since ? (["truth"] as const) : TRACKS).map((track) => (
        <div key={track} className={classes.ribbon}>
          <Text size="xs" c="dimmed" lh="20px">
            {TRACK_NAMES[track]}
          </Text>
          <Track ribbon={ribbon} track={track} />
        </div>
      ))}
      {ribbon.is_masked_since && (
        <Text size="xs" c="dimmed">
          Masked since this round, which removed this model’s predictions.
        </Text>
      )}
    </div>
  );
}

function Track({ ribbon, track }: { ribbon: Ribbon; track: TrackName }) {
  const project = useProject();
  const [frame, setFrame] = useState(0);

  const share = ({ start_frame, end_frame }: FrameRange) =>
    (end_frame - start_frame) / ribbon.frames;
  const place = (range: FrameRange) => ({
    left: `${(100 * range.start_frame) / ribbon.frames}%`,
    width: `${100 * share(range)}%`,
  });
  const follow = ({ clientX, currentTarget }: MouseEvent) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    setFrame(Math.min(Math.floor((ribbon.frames * (clientX - left)) / width), ribbon.frames - 1));
  };
  const reading = TRACKS.map((each) => (
    <div key={each}>
      {TRACK_NAMES[each]}: {phaseOf(project, spanAt(ribbon[each], frame)?.phase_id)?.name ?? "–"}
    </div>
  ));
  return (
    <Tooltip.Floating label={reading}>
      <div>
        <div
          className={classes.track}
          role="img"
          aria-label={TRACK_NAMES[track]}
          onMouseMove={follow}
        >
          {ribbon[track].map((span) => (
            <span
              key={span.start_frame}
              className={classes.key}
              style={{ ...place(span), background: phaseColor(project, span.phase_id) }}
            >
              {share(span) >= ROOM_FOR_KEY && phaseOf(project, span.phase_id)?.key}
            </span>
          ))}
          {mistakes(ribbon.truth, ribbon[track]).map((range) => (
            <i key={range.start_frame} style={place(range)} />
          ))}
        </div>
      </div>
    </Tooltip.Floating>
  );
}
