import { clamp } from "@mantine/hooks";
import type { Schemas } from "@/api/client";

export type Region = Schemas["MaskedRegion"];
/** Shares of the picture's width and height. */
export type Point = [x: number, y: number];

/** Anything thinner is a slip of the mouse. */
const THINNEST = 0.005;
const SNAP = 0.015;

/** Where names usually are. */
export const NEW_REGION: Region = { left: 0, top: 0, right: 0.3, bottom: 0.1 };

export const CORNERS = [
  ["left", "top"],
  ["right", "top"],
  ["left", "bottom"],
  ["right", "bottom"],
] as const;

const rounded = (share: number) => Math.round(share * 1000) / 1000;
const within = (value: number, least: number, most: number) => rounded(clamp(value, least, most));

/** The rectangle with these opposite corners, as far as it lies in the picture. */
export function between([x1, y1]: Point, [x2, y2]: Point): Region {
  return {
    left: within(Math.min(x1, x2), 0, 1),
    top: within(Math.min(y1, y2), 0, 1),
    right: within(Math.max(x1, x2), 0, 1),
    bottom: within(Math.max(y1, y2), 0, 1),
  };
}

/** A drag cannot begin outside the picture, so one that comes close to an edge reaches it. */
export function drawn(from: Point, to: Point): Region {
  const { left, top, right, bottom } = between(from, to);
  const snapped = (share: number) => (share < SNAP ? 0 : share > 1 - SNAP ? 1 : share);
  return between([snapped(left), snapped(top)], [snapped(right), snapped(bottom)]);
}

export const hasArea = ({ left, top, right, bottom }: Region) =>
  right - left >= THINNEST && bottom - top >= THINNEST;

/** It stops at the picture's edge, and keeps its size. */
export function moved({ left, top, right, bottom }: Region, [x, y]: Point): Region {
  const [across, down] = [within(x, -left, 1 - right), within(y, -top, 1 - bottom)];
  return between([left + across, top + down], [right + across, bottom + down]);
}

export function resized(region: Region, [x, y]: Point): Region {
  const right = within(region.right + x, region.left + 2 * THINNEST, 1);
  return { ...region, right, bottom: within(region.bottom + y, region.top + 2 * THINNEST, 1) };
}
