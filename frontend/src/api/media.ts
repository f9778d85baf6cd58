import type { Schemas } from "./client";

/** A video's pictures under one mask. A new mask has new addresses, which no cache has seen. */
export type Media = Pick<Schemas["Clip"], "video_id" | "mask_revision">;

export const mediaOf = ({ id, mask_revision }: Schemas["Video"]): Media => ({
  video_id: id,
  mask_revision,
});

const url = (media: Media, path: string) =>
  `/api/v1/videos/${media.video_id}/${path}?mask=${media.mask_revision}`;

export const stillUrl = (media: Media, sample: number) => url(media, `stills/${sample}`);

export const thumbnailUrl = (media: Media, sample: number) => url(media, `thumbnails/${sample}`);

export const playableUrl = (media: Media) => url(media, "playable.mp4");

export async function loadPicture(url: string): Promise<HTMLImageElement> {
  const image = new Image();
  image.src = url;
  await image.decode();
  return image;
}
