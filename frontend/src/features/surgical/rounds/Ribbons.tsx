import { Anchor, Group, Text, Tooltip } from "@mantine/core";
import { type MouseEvent, useState } from "react";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { editorPath } from "@/features/surgical/paths";
import { Loaded } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Page";
import { phaseColor, phaseOf } from "@/features/surgical/phases";
import { useTrack } from "@/features/surgical/track";
import { Pager } from "@/shared/paging/Pager";
import { usePage } from "@/shared/paging/usePage";
import { useProject } from "@/shared/project";
import { type FrameRange, spanAt } from "@/shared/spans";

import { useRibbons } from "./api";
import { mistakes } from "./mistakes";
import { PhaseName } from "./PhaseName";
import classes from "./rounds.module.css";

type Ribbon = Schemas["Ribbon"];

type Lane = [field: "truth" | "online" | "whole_video", name: string];

const LABELLED: Lane = ["truth", "Labelled"];
const OF_A_ROUND: Lane[] = [LABELLED, ["online", "Online"], ["whole_video", "Whole video"]];
const OF_AN_IMPORT: Lane[] = [LABELLED, ["whole_video", "Predicted"]];

/** The share of an operation that has room for a phase's key. */
const ROOM_FOR_KEY = 0.015;

const SHOWN = 10;

export function Ribbons({ model }: { model: Schemas["Model"] }) {
  const page = usePage(model.id, SHOWN);
  const lanes = model.encoder ? OF_A_ROUND : OF_AN_IMPORT;
  return (
    <Section
      title="Along each operation"
      description="Today’s labels against this model’s predictions. A line runs under its mistakes."
    >
      <Loaded query={useRibbons(model.id, page)}>
        {({ rows: ribbons, total }) =>
          total ? (
            <>
              <Legend ribbons={ribbons} />
              {ribbons.map((ribbon) => (
                <Operation key={ribbon.video_id} ribbon={ribbon} lanes={lanes} />
              ))}
              <Pager page={page} total={total} of="operations" />
            </>
          ) : (
            <Text size="sm">
              The operations that measured this model have been deleted, or you are rating them.
            </Text>
          )
        }
      </Loaded>
    </Section>
  );
}

function Legend({ ribbons }: { ribbons: Ribbon[] }) {
  const spans = ribbons.flatMap((ribbon) => OF_A_ROUND.flatMap(([field]) => ribbon[field]));
  const shown = new Set(spans.map(({ phase_id }) => phase_id));
  return (
    <Group fz="xs" style={{ rowGap: 4 }}>
      {useTrack()
        .phases.filter(({ id }) => shown.has(id))
        .map((phase) => (
          <PhaseName key={phase.id} phase={phase} />
        ))}
    </Group>
  );
}

function Operation({ ribbon, lanes }: { ribbon: Ribbon; lanes: Lane[] }) {
  const track = useTrack();
  const project = useProject();
  return (
    <div role="group" aria-label={ribbon.video_name}>
      <Anchor
        component={Link}
        to={editorPath(
          project.id,
          ribbon.video_id,
          track === project.tracks[0] ? {} : { trackId: track.id },
        )}
        size="sm"
      >
        {ribbon.video_name}
      </Anchor>
      {(ribbon.is_masked_since ? [LABELLED] : lanes).map((lane) => (
        <div key={lane[0]} className={classes.ribbon}>
          <Text size="xs" c="dimmed" lh="20px">
            {lane[1]}
          </Text>
          <Band ribbon={ribbon} lane={lane} lanes={lanes} />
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

function Band({
  ribbon,
  lane: [field, name],
  lanes,
}: {
  ribbon: Ribbon;
  lane: Lane;
  lanes: Lane[];
}) {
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
  const reading = lanes.map(([each, title]) => (
    <div key={each}>
      {title}: {phaseOf(project, spanAt(ribbon[each], frame)?.phase_id)?.name ?? "–"}
    </div>
  ));
  return (
    <Tooltip.Floating label={reading}>
      <div>
        <div className={classes.track} role="img" aria-label={name} onMouseMove={follow}>
          {ribbon[field].map((span) => (
            <span
              key={span.start_frame}
              className={classes.key}
              style={{ ...place(span), background: phaseColor(project, span.phase_id) }}
            >
              {share(span) >= ROOM_FOR_KEY && phaseOf(project, span.phase_id)?.key}
            </span>
          ))}
          {mistakes(ribbon.truth, ribbon[field]).map((range) => (
            <i key={range.start_frame} style={place(range)} />
          ))}
        </div>
      </div>
    </Tooltip.Floating>
  );
}
