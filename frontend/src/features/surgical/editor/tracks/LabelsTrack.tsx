import { clamp } from "@mantine/hooks";
import { memo, type PointerEvent, useState } from "react";
import {
  applied,
  type Change,
  type Drawing,
  repeatable,
} from "@/features/surgical/editor/edits/changes";
import { type Label, type Move, moveBoundary, paint } from "@/features/surgical/editor/edits/spans";
import type { Editing } from "@/features/surgical/editor/edits/useEditing";
import { clock } from "@/shared/format";
import { Labels, Note, Rechecks, type Scale, Track } from "./Track";
import classes from "./tracks.module.css";
import { cssShare, isInSight, shareOf } from "./view";

interface Props extends Scale {
  editing: Editing;
  hasPicture: boolean;
  widthPx: number;
  onShow: (frame: number) => void;
}

interface Drag {
  boundary: number;
  fromX: number;
  move?: Move;
}

/** A click wobbles, and one pixel of a whole operation is seconds. */
const LEAST_DRAG_PX = 3;

export const LabelsTrack = memo(function LabelsTrack(props: Props) {
  const { editing, hasPicture, widthPx, onShow, ...scale } = props;
  const { footage, view } = scale;
  const handles = editing.boundaries.filter(
    (frame) => editing.canEdit && hasPicture && isInSight(view, footage.timeOf(frame)),
  );
  const [grabbed, setDrag] = useState<Drag | null>(null);
  // A colleague's edit may take the boundary away in mid-drag.
  const drag = grabbed && handles.includes(grabbed.boundary) ? grabbed : null;

  function grab(event: PointerEvent, boundary: number) {
    if (event.button !== 0) return;
    event.stopPropagation();
    event.currentTarget.setPointerCapture(event.pointerId);
    setDrag({ boundary, fromX: event.clientX });
    onShow(boundary);
  }

  function pull({ clientX }: PointerEvent) {
    if (!drag || (!drag.move && Math.abs(clientX - drag.fromX) < LEAST_DRAG_PX)) return;
    const pulledS =
      footage.timeOf(drag.boundary) + ((clientX - drag.fromX) / widthPx) * view.lengthS;
    const timeS = clamp(pulledS, view.startS, view.startS + view.lengthS);
    // Rounding into the view keeps it from scrolling after the playhead in mid-drag.
    const frame = timeS >= footage.durationS ? footage.frames : footage.frameAt(timeS);
    const to = footage.timeOf(frame) < view.startS ? frame + 1 : frame;
    const move = moveBoundary(editing.runs, footage.frames, drag.boundary, to);
    setDrag({ ...drag, move });
    onShow(move?.frame ?? drag.boundary);
  }

  function drop() {
    if (drag?.move) editing.draw({ spans: [drag.move.span] });
    setDrag(null);
  }

  const span = drag?.move?.span;
  const preview = span && paint<Label>(editing.labels, [{ ...span, source: "edited" }], span);
  return (
    <>
      <Track name="Labels" height={36}>
        {editing.labels.length === 0 && <Note>No labels yet</Note>}
        <Labels labels={preview ?? editing.labels} {...scale} />
        <Rechecks spans={editing.to_recheck} {...scale} />
        {handles.map((boundary) => {
          const frame = (drag?.boundary === boundary ? drag.move?.frame : undefined) ?? boundary;
          const timeS = footage.timeOf(frame);
          return (
            <div
              key={boundary}
              role="separator"
              aria-orientation="vertical"
              title={`Boundary at ${clock(timeS)}, frame ${frame}`}
              className={classes.handle}
              style={{ left: cssShare(shareOf(view, timeS)) }}
              onPointerDown={(event) => grab(event, boundary)}
              onPointerMove={pull}
              onPointerUp={drop}
              onLostPointerCapture={() => setDrag(null)}
            />
          );
        })}
      </Track>
      {editing.conflict && <RefusedTrack changes={editing.conflict.changes} {...scale} />}
    </>
  );
});

function RefusedTrack({ changes, ...scale }: Scale & { changes: Change[] }) {
  const { labels } = repeatable(changes)
    .filter(({ kind }) => kind === "edit")
    .reduce<Drawing>(applied, { labels: [], confirmed: false, to_recheck: [] });
  return (
    labels.length > 0 && (
      <Track name="Yours" height={24}>
        <Labels labels={labels} {...scale} />
      </Track>
    )
  );
}
