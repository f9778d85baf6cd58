import { type KeyboardEvent, type PointerEvent, useEffect, useRef, useState } from "react";

import classes from "./masking.module.css";
import {
  between,
  CORNERS,
  drawn,
  hasArea,
  moved,
  type Point,
  type Region,
  resized,
} from "./regions";

const KEY_STEP = 0.005;
const ARROWS: Record<string, Point> = {
  ArrowLeft: [-KEY_STEP, 0],
  ArrowRight: [KEY_STEP, 0],
  ArrowUp: [0, -KEY_STEP],
  ArrowDown: [0, KEY_STEP],
};
const OPPOSITE = { left: "right", right: "left", top: "bottom", bottom: "top" } as const;

interface Drag {
  /** One past the last, for a region that is being drawn. */
  place: number;
  from: Point;
  follow: (from: Point, to: Point) => Region;
  region: Region;
}

export interface RegionsProps {
  regions: Region[];
  onChange: (regions: Region[]) => void;
}

/** Lies over the picture, where regions are drawn, moved and resized. */
export function Regions({ regions, onChange }: RegionsProps) {
  const surface = useRef<HTMLDivElement>(null);
  const [drag, setDrag] = useState<Drag | null>(null);
  const shown = drag ? regions.toSpliced(drag.place, 1, drag.region) : regions;

  const count = useRef(regions.length);
  useEffect(() => {
    const isAdded = regions.length > count.current;
    count.current = regions.length;
    if (isAdded) (surface.current!.lastElementChild as HTMLElement).focus();
  }, [regions.length]);

  function pointOf({ clientX, clientY }: PointerEvent): Point {
    const { left, top, width, height } = surface.current!.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  }

  function start(event: PointerEvent, place: number, follow: Drag["follow"]) {
    if (event.button !== 0) return;
    event.stopPropagation();
    surface.current!.setPointerCapture(event.pointerId);
    const from = pointOf(event);
    setDrag({ place, from, follow, region: regions[place] ?? between(from, from) });
  }

  function finish() {
    if (drag && hasArea(drag.region)) onChange(shown);
    setDrag(null);
  }

  function onKey(event: KeyboardEvent<HTMLElement>, place: number, region: Region) {
    const step = ARROWS[event.key];
    if (step) onChange(regions.with(place, (event.shiftKey ? resized : moved)(region, step)));
    else if (["Delete", "Backspace"].includes(event.key)) onChange(regions.toSpliced(place, 1));
    else if (event.key !== "Escape") return;
    if (!step) event.currentTarget.blur();
    event.preventDefault();
  }

  return (
    <div
      ref={surface}
      role="group"
      aria-label="Picture"
      className={classes.surface}
      onPointerDown={(event) => start(event, regions.length, drawn)}
      onPointerMove={(event) =>
        drag && setDrag({ ...drag, region: drag.follow(drag.from, pointOf(event)) })
      }
      onPointerUp={finish}
      onPointerCancel={() => setDrag(null)}
    >
      {shown.map((region, place) => (
        <div
          key={place}
          role="button"
          tabIndex={0}
          aria-label={`Region ${place + 1}`}
          className={classes.region}
          style={{ inset: insetOf(region) }}
          onKeyDown={(event) => onKey(event, place, region)}
          onPointerDown={(event) =>
            start(event, place, ([x1, y1], [x2, y2]) => moved(region, [x2 - x1, y2 - y1]))
          }
        >
          {place + 1}
          {CORNERS.map(([across, down]) => {
            const anchor: Point = [region[OPPOSITE[across]], region[OPPOSITE[down]]];
            return (
              <span
                key={across + down}
                className={classes.corner}
                data-corner={`${down} ${across}`}
                style={{ [across]: -6, [down]: -6 }}
                onPointerDown={(event) => start(event, place, (_from, to) => drawn(anchor, to))}
              />
            );
          })}
        </div>
      ))}
    </div>
  );
}

const insetOf = ({ left, top, right, bottom }: Region) =>
  [top, 1 - right, 1 - bottom, left].map((share) => `${share * 100}%`).join(" ");
