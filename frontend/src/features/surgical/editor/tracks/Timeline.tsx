import { clamp, useElementSize, useMergedRef, useMove } from "@mantine/hooks";
import { type PointerEvent, useEffect, useRef } from "react";
import type { Footage } from "@/shared/player/footage";
import type { Player } from "@/shared/player/usePlayer";
import { Evidence } from "./Evidence";
import { Filmstrip } from "./Filmstrip";
import { LabelsTrack } from "./LabelsTrack";
import classes from "./tracks.module.css";
import type { Editing } from "@/features/surgical/editor/edits/useEditing";
import type { Zoom } from "./useZoom";
import { cssShare, isInSight, placed, shareOf } from "./view";

interface Props {
  footage: Footage;
  player: Player;
  zoom: Zoom;
  editing: Editing;
  isValidation: boolean;
}

const WHEEL_PX_TO_DOUBLE = 240;

export function Timeline({ footage, player, zoom, editing, isValidation }: Props) {
  const { view } = zoom;
  const { ref: sizeRef, width } = useElementSize<HTMLDivElement>();
  const ref = useMergedRef(sizeRef, useWheel(zoom));
  const playheadS = footage.timeOf(player.playhead);
  const scale = { footage, view };

  function scrub(event: PointerEvent) {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const share = shareAcross(event.currentTarget, event.clientX);
    const frame = footage.frameAt(view.startS + share * view.lengthS);
    // A frame that starts out of sight would make the view run after the playhead.
    player.seek(footage.timeOf(frame) < view.startS ? frame + 1 : frame);
  }

  function press(event: PointerEvent) {
    if (event.button !== 0) return;
    const mark = (event.target as HTMLElement).dataset.frame;
    if (mark) return player.stopAt(Number(mark));
    event.currentTarget.setPointerCapture(event.pointerId);
    scrub(event);
  }

  return (
    <section aria-label="Timeline" className={classes.timeline}>
      <div ref={ref} className={classes.tracks} onPointerDown={press} onPointerMove={scrub}>
        {width > 0 && <Filmstrip widthPx={width} {...scale} />}
        <LabelsTrack
          editing={editing}
          hasPicture={player.shown !== null && !player.hasFailed}
          widthPx={width}
          onShow={player.stopAt}
          {...scale}
        />
        <Evidence timeline={editing.saved} isValidation={isValidation} {...scale} />
        {isInSight(view, playheadS) && (
          <div className={classes.playhead} style={{ left: cssShare(shareOf(view, playheadS)) }} />
        )}
      </div>
      <Overview durationS={footage.durationS} zoom={zoom} />
    </section>
  );
}

/** Where the view lies in the whole operation; dragging it pans. */
function Overview({ durationS, zoom }: { durationS: number; zoom: Zoom }) {
  const { startS, lengthS } = zoom.view;
  const { ref } = useMove<HTMLDivElement>(({ x }) => zoom.centre(x * durationS));
  const place = placed({ startS: 0, lengthS: durationS }, startS, startS + lengthS);
  return (
    <div ref={ref} className={classes.overview} title="Drag to pan">
      {lengthS < durationS && <div className={classes.window} style={place} />}
    </div>
  );
}

function shareAcross(element: Element, clientX: number): number {
  const { left, width } = element.getBoundingClientRect();
  return clamp((clientX - left) / width, 0, 1);
}

/** React's own wheel listeners are passive, so they cannot keep the page from scrolling. */
function useWheel({ pan, zoomAt }: Zoom) {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = ref.current;
    if (!element) return;
    const turn = (event: WheelEvent) => {
      const { deltaX, deltaY, shiftKey, clientX } = event;
      event.preventDefault();
      if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) {
        pan((deltaX || deltaY) / element.clientWidth);
      } else {
        zoomAt(shareAcross(element, clientX), 2 ** (-deltaY / WHEEL_PX_TO_DOUBLE));
      }
    };
    element.addEventListener("wheel", turn, { passive: false });
    return () => element.removeEventListener("wheel", turn);
  }, [pan, zoomAt]);
  return ref;
}
