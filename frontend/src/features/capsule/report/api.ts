import { queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import { ofVideo } from "@/shared/videos/api";

export type Assessment = Schemas["Assessment-Output"];

export interface OfReport {
  videoId: number;
  state: Schemas["ReportState"];
}

export const reportQuery = (videoId: number) =>
  queryOptions({
    queryKey: ["reports", videoId],
    queryFn: () =>
      unwrap(api.GET("/api/v1/studies/{video_id}/report", { params: ofVideo(videoId) })),
    // Findings change in the reader, so an earlier visit's report must not be shown meanwhile.
    gcTime: 0,
  });

/** The server takes it only as `author_id`'s. */
export const writeAssessment = (videoId: number, body: Assessment, author_id: number) =>
  unwrap(
    api.PUT("/api/v1/studies/{video_id}/assessment", {
      params: { ...ofVideo(videoId), query: { author_id } },
      body,
    }),
  );

export function useSign(videoId: number) {
  const params = ofVideo(videoId);
  return useMutation({
    mutationFn: (body: Schemas["Signature"]) =>
      unwrap(api.POST("/api/v1/studies/{video_id}/reports", { params, body })),
    onSettled: useRefreshEverything(),
  });
}

export function useAmend(videoId: number) {
  const params = ofVideo(videoId);
  return useMutation({
    mutationFn: () => unwrap(api.POST("/api/v1/studies/{video_id}/amendment", { params })),
    onSettled: useRefreshEverything(),
  });
}

/** Whether a study is signed also shows in the worklist and the reader. */
function useRefreshEverything() {
  const queryClient = useQueryClient();
  return () => queryClient.invalidateQueries();
}

export const previewUrl = (videoId: number) => `/api/v1/studies/${videoId}/report.pdf`;

export const versionUrl = (
  videoId: number,
  { version, is_withheld }: Schemas["SignedVersion"],
  format: "pdf" | "json",
) =>
  `/api/v1/studies/${videoId}/reports/${version}.${format}${is_withheld ? "?unmasked=true" : ""}`;
