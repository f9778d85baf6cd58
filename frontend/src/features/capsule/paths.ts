import type { Schemas } from "@/api/client";

export const studiesPath = (projectId: number) => `/projects/${projectId}`;

export const readerPath = (video: Schemas["Video"]) =>
  `${studiesPath(video.project_id)}/studies/${video.id}`;

export const reportPath = (video: Schemas["Video"]) => `${readerPath(video)}/report`;
