import { useIntersection } from "@mantine/hooks";
import { useEffect, useEffectEvent, useState } from "react";

import type { Schemas } from "@/api/client";
import { mediaOf, thumbnailUrl } from "@/api/media";
import { capitalised, clock } from "@/shared/format";
import { useKind } from "@/shared/kinds";

import type { Cover } from "./flips";
import classes from "./release.module.css";

interface Props {
  video: Schemas["Video"];
  tile: Schemas["SheetTile"];
  isRange: boolean;
  cover: Cover;
  onFlip: () => void;
  onPoint: (sample: number) => void;
  /** Its pictures have been on the screen. */
  onSeen: () => void;
}

const ABOVE_THE_BAR = { rootMargin: "0px 0px -56px 0px", threshold: 0.5 };

export function Tile({ video, tile, isRange, cover, onFlip, onPoint, onSeen }: Props) {
  const { ref, entry } = useIntersection<HTMLSpanElement>(ABOVE_THE_BAR);
  const [loaded, setLoaded] = useState(0);
  const isSeen =
    (entry?.intersectionRatio ?? 0) >= ABOVE_THE_BAR.threshold && loaded >= tile.samples.length;
  const tellSeen = useEffectEvent(onSeen);
  useEffect(() => {
    if (isSeen) tellSeen();
  }, [isSeen]);

  const [first, last] = useKind().videos.isPlayable
    ? [clock(isRange ? tile.start_s : (tile.start_s + tile.end_s) / 2), clock(tile.end_s)]
    : [`${tile.start_frame}`, `${tile.end_frame - 1}`];
  return (
    <button
      type="button"
      className={classes.tile}
      data-flips
      aria-pressed={cover === "partly blanked" ? "mixed" : cover === "blanked"}
      onClick={onFlip}
      onFocus={() => onPoint(tile.samples[0]!)}
    >
      <span ref={ref} className={classes.pictures}>
        {tile.samples.map((sample) => (
          <img
            key={sample}
            src={thumbnailUrl(mediaOf(video), sample)}
            alt=""
            loading="lazy"
            onLoad={() => setLoaded((count) => count + 1)}
            onPointerMove={() => onPoint(sample)}
          />
        ))}
      </span>
      <span className={classes.caption}>
        <span>{isRange && first !== last ? `${first}–${last}` : first}</span>{" "}
        <span>{capitalised(cover)}</span>
      </span>
    </button>
  );
}
