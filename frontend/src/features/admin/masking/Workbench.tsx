import { Button, Group, Slider, Stack, Text, Title } from "@mantine/core";
import type { CSSProperties, ReactNode } from "react";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { DialogButton } from "@/shared/DialogButton";
import { KeyButton } from "@/shared/keys/KeyButton";
import { KeyHelp, type KeyList } from "@/shared/keys/KeyHelp";
import { useKeys } from "@/shared/keys/useKeys";
import { useKind, useListPath } from "@/shared/kinds";
import { LeavingWarning } from "@/shared/LeavingWarning";
import { holds } from "@/shared/spans";

import { BlankList } from "./BlankList";
import classes from "./masking.module.css";
import { RegionList } from "./RegionList";
import { Regions } from "./Regions";
import { SaveForm } from "./SaveForm";
import { useDraft } from "./useDraft";

/** A player, or stills. */
export interface Viewer {
  video: Schemas["Video"];
  frames: number;
  frame: number;
  seek: (frame: number) => void;
  clockAt?: (frame: number) => string;
  playback?: { isPlaying: boolean; toggle: () => void };
}

const [STRIDE, LEAP] = [25, 750];

const keysOf = ({ playback }: Viewer): KeyList => ({
  Regions: [
    ["R", "Add a region"],
    ["← → ↑ ↓", "Move the selected one"],
    ["Shift ← → ↑ ↓", "Resize it"],
    ["Delete", "Remove it"],
    ["Esc", "Let go of it"],
  ],
  Blanks: [
    ["I", "Blank from here"],
    ["O", "Blank up to here"],
  ],
  Moving: [
    ...(playback ? [["P", "Play or pause"] as const] : []),
    ["← →", "One frame"],
    ["Shift ← →", `${STRIDE} frames`],
    ["PgUp PgDn", `${LEAP} frames`],
    ["Home End", "First frame, last frame"],
  ],
});

export function Workbench(props: {
  viewer: Viewer;
  saved: Schemas["VideoMask"];
  children: ReactNode;
}) {
  const { viewer, saved } = props;
  const { video, frames, frame, seek, playback } = viewer;
  const draft = useDraft(saved, frames);
  const { Notes } = useKind().masking;
  const { blanks } = draft.mask;
  const step = (count: number) => () => seek(frame + count);
  useKeys({
    r: draft.addRegion,
    i: () => draft.startBlank(frame),
    o: () => draft.endBlank(frame),
    p: playback?.toggle,
    home: () => seek(0),
    end: () => seek(frames - 1),
  });
  useKeys(
    {
      arrowleft: step(-1),
      arrowright: step(1),
      "shift+arrowleft": step(-STRIDE),
      "shift+arrowright": step(STRIDE),
      pageup: step(-LEAP),
      pagedown: step(LEAP),
    },
    { repeats: true },
  );
  const shape = { "--shape": (video.width ?? 1) / (video.height ?? 1) } as CSSProperties;
  const isInOrder = blanks.every((blank) => blank.start_frame < blank.end_frame);

  return (
    <div className={classes.desk}>
      <Group className={classes.heading} gap="xs" wrap="nowrap">
        <Title order={1} size="h4" flex={1} lineClamp={1}>
          Mask “{video.name}”
        </Title>
        <Button component={Link} to={useListPath()} variant="default">
          Back
        </Button>
        <DialogButton label="Save mask" disabled={!draft.isChanged || !isInOrder}>
          {(close) => <SaveForm video={video} mask={draft.mask} onClose={close} />}
        </DialogButton>
      </Group>
      <Stack gap="xs" mih={0}>
        <div className={classes.stage}>
          <div className={classes.picture} style={shape}>
            {props.children}
            {blanks.some((blank) => holds(blank, frame)) && (
              <div className={classes.veil}>This frame is in a blank</div>
            )}
            <Regions draft={draft} />
          </div>
        </div>
        <div className={classes.blanks}>
          {blanks.map(({ start_frame: start, end_frame: end }, place) => (
            <div
              key={place}
              style={{
                left: `${(100 * start) / frames}%`,
                right: `${100 - (100 * end) / frames}%`,
              }}
            />
          ))}
        </div>
        <Slider thumbLabel="Frame" label={null} max={frames - 1} value={frame} onChange={seek} />
        <Group gap={4}>
          {playback && (
            <KeyButton shortcut="P" onClick={playback.toggle}>
              {playback.isPlaying ? "Pause" : "Play"}
            </KeyButton>
          )}
          <KeyButton shortcut="←" onClick={step(-1)}>
            Previous
          </KeyButton>
          <KeyButton shortcut="→" onClick={step(1)}>
            Next
          </KeyButton>
          <Text size="sm" ml="auto">
            Frame {frame}
            {viewer.clockAt && ` · ${viewer.clockAt(frame)}`}
          </Text>
          <KeyHelp list={keysOf(viewer)} />
        </Group>
      </Stack>
      <div className={classes.side}>
        {Notes && <Notes video={video} saved={saved} />}
        <RegionList draft={draft} video={video} />
        <BlankList draft={draft} viewer={viewer} />
      </div>
      {draft.isChanged && (
        <LeavingWarning title="Discard the changes?" action="Discard and leave">
          This mask has changes that are not saved.
        </LeavingWarning>
      )}
    </div>
  );
}
