import {
  type PointerEvent,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  type WheelEvent,
} from "react";
import classes from "./viewer.module.css";
import { isPageInSight } from "@/features/capsule/reader/useProgress";
import type { Reader } from "@/features/capsule/reader/useReader";
import { useStill } from "./useStill";

const ZOOM_PER_WHEEL_PX = 1.002;
/** A frame waits for the screen's next refresh, and then to be rendered. */
const USUAL_LATENESS_MS = 30;

/**
 * The large picture, which also paces playback: the next frame is asked for only after this one
 * has been painted, so a slow network slows the film down and never thins it out.
 */
export function Screen({ reader }: { reader: Reader }) {
  const { study, position, progress, zoom } = reader;
  const { place, direction, speed } = position;
  const { frame } = place;
  const still = useStill(study, frame, direction);
  const image = typeof still === "string" ? null : still;
  const canvasRef = useRef<HTMLCanvasElement>(null);
  const dueAt = useRef(0);
  const isWhole = zoom.scale === 1;
  const { see, noteLoad } = progress;

  useEffect(() => {
    if (still !== "loading") noteLoad(frame, still === "failed" ? still : "loaded");
  }, [still, frame, noteLoad]);

  useLayoutEffect(() => {
    const canvas = canvasRef.current;
    if (!canvas || !image) return;
    // Setting a size discards the canvas's memory, even if it is the same.
    if (canvas.width !== image.naturalWidth) canvas.width = image.naturalWidth;
    if (canvas.height !== image.naturalHeight) canvas.height = image.naturalHeight;
    canvas.getContext("2d")?.drawImage(image, 0, 0);
  }, [image]);

  const playOn = useEffectEvent(() => position.playOn(frame + direction));
  useEffect(() => {
    if (!image || !isWhole) return;
    const period = 1000 / speed;
    // The usual lateness is made up, so that the screen's rhythm costs no speed.
    dueAt.current = Math.max(dueAt.current, performance.now() - USUAL_LATENESS_MS) + period;
    let request = requestAnimationFrame(function onPaint() {
      if (isPageInSight()) {
        see(frame);
        if (!direction) return;
        if (performance.now() >= dueAt.current) return playOn();
      }
      request = requestAnimationFrame(onPaint);
    });
    return () => {
      cancelAnimationFrame(request);
      dueAt.current = Math.min(dueAt.current, performance.now());
    };
  }, [image, frame, isWhole, direction, speed, see]);

  function onWheel({ currentTarget, clientX, clientY, deltaY }: WheelEvent) {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    const anchor = { x: (clientX - left) / width - 0.5, y: (clientY - top) / height - 0.5 };
    zoom.magnify(ZOOM_PER_WHEEL_PX ** -deltaY, anchor);
  }

  function onDrag({ currentTarget: box, pointerId, movementX, movementY }: PointerEvent) {
    if (!box.hasPointerCapture(pointerId)) return;
    zoom.pan(movementX / box.clientWidth, movementY / box.clientHeight);
  }

  return (
    <div
      className={classes.screen}
      data-zoomed={!isWhole || undefined}
      data-waiting={!image || undefined}
      onWheel={onWheel}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={onDrag}
      onDoubleClick={() => (isWhole ? zoom.magnify(2) : zoom.fit())}
    >
      <canvas
        ref={canvasRef}
        role="img"
        aria-label={image ? `Frame ${frame}` : "Loading"}
        style={{ transform: `translate(${zoom.x * 100}%, ${zoom.y * 100}%) scale(${zoom.scale})` }}
      />
      {!image && (
        <p>{still === "failed" ? `Frame ${frame} did not load. Trying again…` : "Loading…"}</p>
      )}
    </div>
  );
}
