import { clamp } from "@mantine/hooks";
import { useCallback, useEffect, useRef, useState } from "react";
import { playableUrl } from "@/api/media";
import type { Footage } from "./footage";
import { FASTEST, INTO_FRAME_S, isBuffered, unload } from "./videoElement";

const SLOWEST = 0.25;

/** A browser only estimates what it has buffered, so a seek this slow is taken to be loading. */
const LONGEST_DECODING_MS = 500;

export type Player = ReturnType<typeof usePlayer>[1];

/**
 * A ref for a <video>, and its controls in frames.
 *
 * The `playhead` moves at once; `shown`, the frame on screen, follows when it has been decoded.
 * `isLoading` while it has yet to be fetched, which may take any time.
 */
export function usePlayer(footage: Footage) {
  const ref = useRef<HTMLVideoElement>(null);
  const [playhead, setPlayhead] = useState(0);
  const [shown, setShown] = useState<number | null>(null);
  const [isPlaying, setPlaying] = useState(false);
  const [isLoading, setLoading] = useState(true);
  const [hasFailed, setFailed] = useState(false);
  const [speed, setSpeed] = useState(1);
  // A seek that interrupts another cancels it, so a drag would show nothing until it stopped.
  const nextSeek = useRef<number | null>(null);

  const seek = useCallback(
    (wanted: number) => {
      const video = ref.current;
      const frame = clamp(wanted, 0, footage.frames - 1);
      setPlayhead(frame);
      if (!video) return;
      const timeS = footage.timeOf(frame) + INTO_FRAME_S;
      if (!isBuffered(video, timeS)) setLoading(true);
      const isBusy = video.seeking || video.readyState < video.HAVE_METADATA;
      nextSeek.current = isBusy ? frame : null;
      if (!isBusy) video.currentTime = timeS;
    },
    [footage],
  );

  useEffect(() => {
    const video = ref.current;
    if (!video) return;
    const listening = new AbortController();
    const on = (name: keyof HTMLMediaElementEventMap, listener: () => void) =>
      video.addEventListener(name, listener, { signal: listening.signal });

    let stall: ReturnType<typeof setTimeout> | undefined;
    const depart = () => {
      clearTimeout(stall);
      stall = setTimeout(() => video.seeking && setLoading(true), LONGEST_DECODING_MS);
    };
    const arrive = () => {
      if (video.seeking) return;
      setShown(footage.frameAt(video.currentTime));
      if (nextSeek.current !== null) seek(nextSeek.current);
      else setLoading(false);
    };
    const follow: VideoFrameRequestCallback = (_now, { mediaTime }) => {
      if (!video.paused && !video.seeking && nextSeek.current === null) {
        const frame = footage.frameAt(mediaTime + INTO_FRAME_S);
        setShown(frame);
        setPlayhead(frame);
      }
      following = video.requestVideoFrameCallback(follow);
    };
    let following = video.requestVideoFrameCallback(follow);
    on("loadeddata", arrive);
    on("seeking", depart);
    on("seeked", arrive);
    on("play", () => setPlaying(true));
    on("pause", () => setPlaying(false));
    on("ended", () => seek(footage.frames - 1));
    on("error", () => setFailed(true));
    video.src = playableUrl(footage.media);

    return () => {
      listening.abort();
      video.cancelVideoFrameCallback(following);
      unload(video);
    };
  }, [footage, seek]);

  useEffect(() => {
    if (ref.current) ref.current.playbackRate = ref.current.defaultPlaybackRate = speed;
  }, [speed]);

  const stopAt = useCallback(
    (frame: number) => {
      ref.current?.pause();
      seek(frame);
    },
    [seek],
  );

  function toggle() {
    // The clock runs ahead of the picture at speed, so a pause returns to what was last seen.
    if (!ref.current?.paused) stopAt(playhead);
    // Rejected when a pause interrupts it; a failure to load arrives as an error event.
    else ref.current.play().catch(() => undefined);
  }

  function reload() {
    setFailed(false);
    setPlaying(false);
    ref.current?.load();
    seek(playhead);
  }

  const slower = () => setSpeed(Math.max(speed / 2, SLOWEST));
  const faster = () => setSpeed(Math.min(speed * 2, FASTEST));
  const state = { playhead, shown, isPlaying, isLoading, hasFailed, speed };
  return [ref, { ...state, seek, stopAt, toggle, reload, slower, faster }] as const;
}
