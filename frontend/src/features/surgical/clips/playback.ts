import { useEffect, useRef } from "react";
import { type Media, playableUrl } from "@/api/media";
import { INTO_FRAME_S, unload } from "@/shared/player/videoElement";

/** A ref for a <video>, which loads the operation from `startS` on. */
export function useOperationVideo(media: Media, startS: number, speed: number) {
  const ref = useRef<HTMLVideoElement>(null);
  const url = playableUrl(media);

  useEffect(() => {
    const video = ref.current;
    if (!video) return;
    // The browser paints the operation's first frame while it is still seeking to the start.
    video.style.opacity = "0";
    const listening = new AbortController();
    const reveal = () => video.seeking || video.style.removeProperty("opacity");
    for (const name of ["seeked", "canplay"]) {
      video.addEventListener(name, reveal, { signal: listening.signal });
    }
    video.src = `${url}#t=${(startS + INTO_FRAME_S).toFixed(3)}`;
    return () => {
      listening.abort();
      unload(video);
    };
  }, [url, startS]);

  useEffect(() => {
    if (ref.current) ref.current.playbackRate = ref.current.defaultPlaybackRate = speed;
  }, [speed]);

  return ref;
}

export function play(video: HTMLVideoElement, fromS = video.currentTime): void {
  if (video.error) video.load();
  if (Math.abs(video.currentTime - fromS) > 2 * INTO_FRAME_S) {
    video.currentTime = fromS + INTO_FRAME_S;
  }
  // Rejected when an answer interrupts it; a failure to load arrives as an error event.
  video.play().catch(() => undefined);
}
