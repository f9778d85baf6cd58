import { useListState } from "@mantine/hooks";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { holds } from "@/shared/spans";
import { NEW_REGION } from "./regions";

export type Blank = Schemas["Blank"];
export type Draft = ReturnType<typeof useDraft>;

/** The mask as it is being changed. */
export function useDraft(saved: Schemas["VideoMask"], frames: number) {
  const [opened] = useState(saved);
  const [regions, onRegions] = useListState(opened.regions);
  const [blanks, onBlanks] = useListState(opened.blanks);

  /** It runs up to the next blank or the end, until it is ended sooner. */
  function startBlank(frame: number) {
    const place = blanks.findIndex((blank) => holds(blank, frame));
    if (place >= 0) return onBlanks.setItemProp(place, "start_frame", frame);
    const later = blanks.map((blank) => blank.start_frame).filter((start) => start > frame);
    add({ start_frame: frame, end_frame: Math.min(frames, ...later) });
  }

  /** Outside any blank, it makes one from the blank before or from the start. */
  function endBlank(frame: number) {
    const place = blanks.findIndex((blank) => holds(blank, frame));
    if (place >= 0) return onBlanks.setItemProp(place, "end_frame", frame + 1);
    const earlier = blanks.map((blank) => blank.end_frame).filter((end) => end <= frame);
    add({ start_frame: Math.max(0, ...earlier), end_frame: frame + 1 });
  }

  const add = (blank: Blank) =>
    onBlanks.setState([...blanks, blank].toSorted((a, b) => a.start_frame - b.start_frame));

  return {
    mask: { revision: opened.revision, regions, blanks },
    isChanged:
      JSON.stringify([regions, blanks]) !== JSON.stringify([opened.regions, opened.blanks]),
    onRegions,
    onBlanks,
    addRegion: () => onRegions.append(NEW_REGION),
    startBlank,
    endBlank,
  };
}
