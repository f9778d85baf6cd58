export const operationsPath = (projectId: number) => `/projects/${projectId}/operations`;

export const editorPath = (projectId: number, videoId: number) =>
  `${operationsPath(projectId)}/${videoId}`;
