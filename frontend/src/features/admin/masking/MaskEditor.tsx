import { Button, Group, Slider, Stack, Text, Title } from "@mantine/core";
import { type CSSProperties, type ReactNode, useEffect, useEffectEvent } from "react";
import { Link, useSearchParams } from "react-router";

import type { Schemas } from "@/api/client";
import { DialogButton } from "@/shared/ui/DialogButton";
import { DraftRefusal } from "@/shared/forms/DraftRefusal";
import { KeyButton } from "@/shared/keys/KeyButton";
import { KeyHelp, type KeyList } from "@/shared/keys/KeyHelp";
import { useKeys } from "@/shared/keys/useKeys";
import { useKind, useListPath } from "@/shared/kinds";
import { holds } from "@/shared/spans";
import { sheetPath } from "@/shared/videos/release";

import { BlankList } from "./BlankList";
import { type Blank, endedAt, isPossible, startedAt } from "./blanks";
import classes from "./masking.module.css";
import { RegionList } from "./RegionList";
import { NEW_REGION, type Region } from "./regions";
import { Regions } from "./Regions";
import { SaveForm } from "./SaveForm";
import type { MaskDraft } from "./useMaskDraft";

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

export interface EditorProps {
  saved: Schemas["VideoMask"];
  draft: MaskDraft;
}

export function MaskEditor(props: EditorProps & { viewer: Viewer; children: ReactNode }) {
  const { viewer, saved, draft } = props;
  const { video, frames, frame, seek, playback } = viewer;
  const { Notes } = useKind().masking;
  const { regions, blanks } = draft.values;
  const setRegions = (changed: Region[]) => draft.set({ regions: changed });
  const setBlanks = (changed: Blank[]) => draft.set({ blanks: changed });
  const asked = Math.trunc(Number(useSearchParams()[0].get("frame")));
  const start = useEffectEvent(() => asked > 0 && seek(asked));
  useEffect(() => void start(), []);
  const step = (count: number) => () => seek(frame + count);
  useKeys({
    r: () => setRegions([...regions, NEW_REGION]),
    i: () => setBlanks(startedAt(blanks, frame, frames)),
    o: () => setBlanks(endedAt(blanks, frame)),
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
  const possible = blanks.filter((blank) => isPossible(blank, frames));
  const canSave = draft.isChanged && possible.length === blanks.length;
  const isHeld = video.held_for === "release";
  const listPath = useListPath();

  return (
    <div className={classes.desk}>
      <Group className={classes.heading} gap="xs" wrap="nowrap">
        <Title order={1} size="h4" flex={1} lineClamp={1} style={{ wordBreak: "break-all" }}>
          Mask “{video.name}”
        </Title>
        <Button component={Link} to={isHeld ? sheetPath(video) : listPath} variant="default">
          Back
        </Button>
        {isHeld ? (
          <Button disabled={!canSave} loading={draft.isSaving} onClick={() => draft.save()}>
            {draft.isSaved ? "Saved" : "Save mask"}
          </Button>
        ) : (
          <DialogButton label="Save mask" disabled={!canSave}>
            {(close) => <SaveForm video={video} saved={saved} draft={draft} onClose={close} />}
          </DialogButton>
        )}
      </Group>
      <Stack gap="xs" mih={0}>
        <div className={classes.stage}>
          <div className={classes.picture} style={shape}>
            {props.children}
            {possible.some((blank) => holds(blank, frame)) && (
              <div className={classes.veil}>This frame is in a blank</div>
            )}
            <Regions regions={regions} onChange={setRegions} />
          </div>
        </div>
        <div className={classes.blanks}>
          {possible.map(({ start_frame: start, end_frame: end }, place) => (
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
        <DraftRefusal draft={draft} />
        {isHeld && (
          <Text size="sm" c="dimmed">
            This mask is applied when “{video.name}” is released.
          </Text>
        )}
        {Notes && <Notes video={video} saved={saved} />}
        <RegionList regions={regions} onChange={setRegions} video={video} />
        <BlankList blanks={blanks} onChange={setBlanks} viewer={viewer} />
      </div>
    </div>
  );
}
