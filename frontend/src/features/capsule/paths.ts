import type { Schemas } from "@/api/client";

export const studiesPath = (projectId: number) => `/projects/${projectId}`;

export const reportPath = (video: Schemas["Video"]) =>
  `/projects/${video.project_id}/studies/${video.id}/report`;
