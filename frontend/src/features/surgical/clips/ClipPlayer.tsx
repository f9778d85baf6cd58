import { clamp } from "@mantine/hooks";
import { useCallback, useEffect, useRef, useState } from "react";
import { stillUrl } from "@/api/media";
import classes from "./clips.module.css";
import { play, useOperationVideo } from "./playback";
import type { Clip } from "./stills";

interface Props {
  clip: Clip;
  speed: number;
  /** Otherwise it waits out of sight, loaded and on its first frame. */
  isShown: boolean;
  /** Its question has been answered. It stops at once, and leaves the cores to the next frame. */
  isAnswered: boolean;
  /** Plays again whenever this changes. */
  replays: number;
}

/** Plays a clip once, and stops on the frame being asked about. */
export function ClipPlayer({ clip, speed, isShown, isAnswered, replays }: Props) {
  const { start_s: startS, time_s: endS } = clip;
  const videoRef = useOperationVideo(clip, startS, speed);
  const progressRef = useRef<HTMLDivElement>(null);
  const [hasFailed, setFailed] = useState(false);
  const [hasEnded, setEnded] = useState(false);

  const follow = useCallback(() => {
    const video = videoRef.current;
    if (!video || !progressRef.current) return;
    const played = endS > startS ? (video.currentTime - startS) / (endS - startS) : 1;
    progressRef.current.style.scale = `${clamp(played, 0, 1)} 1`;
    if (!video.paused && video.readyState > 0 && video.currentTime >= endS) {
      video.pause();
      setEnded(true);
    }
  }, [videoRef, startS, endS]);

  useEffect(() => {
    const video = videoRef.current;
    if (!video || !isShown || isAnswered) return;
    play(video, startS);
    // `timeupdate` alone comes four times a second: whole seconds late at high speed.
    let request = requestAnimationFrame(function onPaint() {
      follow();
      if (!video.paused) request = requestAnimationFrame(onPaint);
    });
    return () => {
      cancelAnimationFrame(request);
      video.pause();
    };
  }, [videoRef, isShown, isAnswered, replays, startS, follow]);

  return (
    <div className={classes.layer} data-waiting={!isShown || undefined} aria-hidden={!isShown}>
      <video
        ref={videoRef}
        aria-label="Clip"
        muted
        playsInline
        preload="auto"
        onTimeUpdate={follow}
        onPlay={() => setEnded(false)}
        onLoadStart={() => setFailed(false)}
        onError={() => setFailed(true)}
      />
      {/* It stops a little late, and to seek back would decode everything from a key frame on. */}
      {hasEnded && <img src={stillUrl(clip, clip.sample)} alt="The clip’s end" decoding="sync" />}
      <div ref={progressRef} className={classes.played} />
      {hasFailed && <p className={classes.notice}>The clip did not load. Replay tries again.</p>}
    </div>
  );
}
