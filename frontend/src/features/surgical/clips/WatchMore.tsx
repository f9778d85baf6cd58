import { Button, Group, Slider, Text } from "@mantine/core";
import { clamp } from "@mantine/hooks";
import { useState } from "react";
import { clock } from "@/shared/format";
import { KeyButton } from "@/shared/keys/KeyButton";
import { useKeys } from "@/shared/keys/useKeys";
import { INTO_FRAME_S } from "@/shared/player/videoElement";
import classes from "./clips.module.css";
import { play, useOperationVideo } from "./playback";
import type { Clip } from "./stills";

const AROUND_S = 120;
const LEAD_IN_S = 30;
const STEP_S = 10;

/** The operation around a clip, with the frame being asked about marked on its slider. */
export function WatchMore({ clip, speed }: { clip: Clip; speed: number }) {
  const { time_s: askedS, video_duration_s: durationS } = clip;
  const startS = Math.max(Math.min(clip.start_s, askedS - LEAD_IN_S), 0);
  const videoRef = useOperationVideo(clip, startS, speed);
  const [timeS, setTimeS] = useState(startS);
  const [isPaused, setPaused] = useState(false);
  const [hasFailed, setFailed] = useState(false);
  const [wantsWhole, setWantsWhole] = useState(false);
  const isWhole = wantsWhole || Math.abs(timeS - askedS) > AROUND_S + 1;
  const reachS = isWhole ? durationS : AROUND_S;

  function seek(toS: number) {
    const withinS = clamp(toS, 0, durationS);
    setTimeS(withinS);
    if (videoRef.current) videoRef.current.currentTime = withinS + INTO_FRAME_S;
  }

  function togglePlaying() {
    const video = videoRef.current;
    if (video?.paused || video?.error) play(video);
    else video?.pause();
  }

  function returnToFrame() {
    videoRef.current?.pause();
    seek(askedS);
  }

  useKeys({
    " ": togglePlaying,
    arrowleft: () => seek(timeS - STEP_S),
    arrowright: () => seek(timeS + STEP_S),
    home: returnToFrame,
  });

  return (
    <>
      <div className={classes.screen}>
        <div className={classes.layer}>
          <video
            ref={videoRef}
            aria-label="Operation"
            autoPlay
            muted
            playsInline
            onTimeUpdate={(event) => setTimeS(event.currentTarget.currentTime)}
            onPlay={() => setPaused(false)}
            onPause={() => setPaused(true)}
            onLoadStart={() => setFailed(false)}
            onError={() => setFailed(true)}
          />
          {hasFailed && <p className={classes.notice}>The video did not load. Play tries again.</p>}
        </div>
        <Text className={classes.offset}>{describeOffset(timeS - askedS)}</Text>
      </div>
      <Slider
        thumbLabel="Time in the operation"
        min={Math.max(askedS - reachS, 0)}
        max={Math.min(askedS + reachS, durationS)}
        step={0.5}
        value={timeS}
        onChange={seek}
        onChangeEnd={releaseKeyboard}
        // The slider reports the end of a click from a timer, which a quick key can beat.
        onPointerUp={releaseKeyboard}
        label={clock}
        marks={[{ value: askedS, label: "Asked frame" }]}
        color="dark.3"
        classNames={{
          root: classes.scrubber,
          mark: classes.askedMark,
          markLabel: classes.askedLabel,
        }}
      />
      <Group gap={4}>
        <KeyButton shortcut="Space" onClick={togglePlaying}>
          {isPaused ? "Play" : "Pause"}
        </KeyButton>
        <KeyButton shortcut="←" onClick={() => seek(timeS - STEP_S)}>
          −{STEP_S} s
        </KeyButton>
        <KeyButton shortcut="→" onClick={() => seek(timeS + STEP_S)}>
          +{STEP_S} s
        </KeyButton>
        <KeyButton shortcut="Home" onClick={returnToFrame}>
          Go to the frame
        </KeyButton>
        {!isWhole && durationS > 2 * AROUND_S && (
          <Button
            variant="subtle"
            color="gray"
            size="compact-sm"
            onClick={() => setWantsWhole(true)}
          >
            Whole operation
          </Button>
        )}
      </Group>
    </>
  );
}

/** A focused slider would keep the arrow keys and Home from the screen's own shortcuts. */
function releaseKeyboard(): void {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

function describeOffset(seconds: number): string {
  if (Math.abs(seconds) < 0.05) return "The frame being asked about";
  return `${clock(Math.ceil(Math.abs(seconds)))} ${seconds < 0 ? "before" : "after"} the frame`;
}
