/** Browsers play no faster. */
export const FASTEST = 16;

/** A seek to a frame's exact start may be rounded into the frame before. */
export const INTO_FRAME_S = 0.002;

export function isBuffered({ buffered }: HTMLVideoElement, timeS: number): boolean {
  const ranges = Array.from({ length: buffered.length }, (_, range) => range);
  return ranges.some((range) => buffered.start(range) <= timeS && timeS <= buffered.end(range));
}

/** A removed player would keep one of the browser's six connections until it is collected. */
export function unload(video: HTMLVideoElement): void {
  video.removeAttribute("src");
  video.load();
}
