export const listPath = ({ id }: { id: number }) => `/projects/${id}`;

export const editorPath = (projectId: number, videoId: number) =>
  `/projects/${projectId}/operations/${videoId}`;

export const reportPath = (video: { id: number; project_id: number }) =>
  `/projects/${video.project_id}/studies/${video.id}/report`;
