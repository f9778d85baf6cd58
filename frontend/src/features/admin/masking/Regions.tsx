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
import type { Draft } from "./useDraft";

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

/** Lies over the picture, where regions are drawn, moved and resized. */
export function Regions({ draft: { mask, onRegions } }: { draft: Draft }) {
  const surface = useRef<HTMLDivElement>(null);
  const [drag, setDrag] = useState<Drag | null>(null);
  const shown = drag ? mask.regions.toSpliced(drag.place, 1, drag.region) : mask.regions;

  const count = useRef(mask.regions.length);
  useEffect(() => {
    const isAdded = mask.regions.length > count.current;
    count.current = mask.regions.length;
    if (isAdded) (surface.current!.lastElementChild as HTMLElement).focus();
  }, [mask.regions.length]);

  function pointOf({ clientX, clientY }: PointerEvent): Point {
    const { left, top, width, height } = surface.current!.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  }

  function start(event: PointerEvent, place: number, follow: Drag["follow"]) {
    if (event.button !== 0) return;
    event.stopPropagation();
    surface.current!.setPointerCapture(event.pointerId);
    const from = pointOf(event);
    setDrag({ place, from, follow, region: mask.regions[place] ?? between(from, from) });
  }

  function finish() {
    if (drag && hasArea(drag.region)) onRegions.setState(shown);
    setDrag(null);
  }

  function onKey(event: KeyboardEvent<HTMLElement>, place: number, region: Region) {
    const step = ARROWS[event.key];
    if (step) onRegions.setItem(place, (event.shiftKey ? resized : moved)(region, step));
    else if (["Delete", "Backspace"].includes(event.key)) onRegions.remove(place);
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
      onPointerDown={(event) => start(event, mask.regions.length, drawn)}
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
