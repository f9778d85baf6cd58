import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useRef } from "react";

import { api, type Schemas, unwrap } from "@/api/client";
import { multipart } from "@/api/multipart";
import type { operations } from "@/api/schema.gen";
import { isUnfinished } from "@/shared/jobs/api";
import type { ImportChoices } from "@/shared/kinds";
import { ANY_CHANGE } from "@/shared/news/refetching";
import { inProject, useProject, useRefreshProject } from "@/shared/project";

export type ExportRequest = operations["export_labels"]["parameters"]["query"];

/** While others label, news never stops, and a large preview would keep the server busy. */
const REST_PER_PREVIEW = 4;

const ofImport = (importId: number) => ({ path: { import_id: importId } });

export function useImports() {
  const { id } = useProject();
  return useQuery({
    queryKey: ["projects", id, "imports"],
    queryFn: () =>
      unwrap(api.GET("/api/v1/projects/{project_id}/imports", { params: inProject(id) })),
    meta: { news: ["erased", "labelled"] },
  });
}

export function usePendingImports() {
  const { id } = useProject();
  return useQuery({
    queryKey: ["projects", id, "pending-imports"],
    queryFn: () =>
      unwrap(api.GET("/api/v1/projects/{project_id}/pending-imports", { params: inProject(id) })),
    meta: { news: ["job", "progress", "erased", "labelled"] },
  });
}

/** That of a large import, while it is being applied or undone. */
export const useImportJob = (importId: number) =>
  usePendingImports().data?.find(({ id, job }) => id === importId && isUnfinished(job))?.job;

export function useDraftImport() {
  const params = inProject(useProject().id);
  return useMutation({
    mutationFn: (files: File[]) =>
      unwrap(api.POST("/api/v1/projects/{project_id}/imports", { params, ...multipart(files) })),
  });
}

export function usePreview(
  importId: number,
  choices: ImportChoices,
  timeline: number | "first",
  enabled: boolean,
) {
  const params = { ...ofImport(importId), query: { timeline } };
  const restEnds = useRef(0);
  return useQuery({
    // Not under the project's key: refreshing that after an import would preview it again.
    queryKey: ["imports", importId, choices, timeline],
    queryFn: async ({ client, queryKey }) => {
      if (client.getQueryData(queryKey)) {
        await new Promise((resume) => setTimeout(resume, restEnds.current - performance.now()));
      }
      const began = performance.now();
      const request = api.POST("/api/v1/imports/{import_id}/preview", { params, body: choices });
      const preview = await unwrap(request);
      const ended = performance.now();
      restEnds.current = ended + REST_PER_PREVIEW * (ended - began);
      return preview;
    },
    placeholderData: keepPreviousData,
    // What it would replace, and which videos can take labels, change while it is open.
    meta: { news: ANY_CHANGE },
    gcTime: 0,
    enabled,
  });
}

export function useApplyImport(importId: number) {
  const params = ofImport(importId);
  return useMutation({
    mutationFn: (body: ImportChoices) =>
      unwrap(api.POST("/api/v1/imports/{import_id}/application", { params, body })),
    // It may have been applied though its reply was lost, or by the first of two clicks.
    onSettled: useRefreshProject(),
  });
}

export function useDropDraft(importId: number) {
  return useMutation({
    mutationFn: () =>
      unwrap(api.DELETE("/api/v1/imports/{import_id}/draft", { params: ofImport(importId) })),
    onSettled: useRefreshProject(),
  });
}

export function useUndoImport(importId: number) {
  return useMutation({
    mutationFn: () =>
      unwrap(api.DELETE("/api/v1/imports/{import_id}", { params: ofImport(importId) })),
    onSuccess: useRefreshProject(),
  });
}

export function useSavedMappings() {
  const { id } = useProject();
  return useQuery({
    queryKey: ["projects", id, "mappings"],
    queryFn: () =>
      unwrap(api.GET("/api/v1/projects/{project_id}/mappings", { params: inProject(id) })),
  });
}

export function useSaveMapping() {
  const params = inProject(useProject().id);
  return useMutation({
    mutationFn: (body: Schemas["NewSavedMapping"]) =>
      unwrap(api.POST("/api/v1/projects/{project_id}/mappings", { params, body })),
    // A refusal means that a colleague has saved one, which should show.
    onSettled: useRefreshProject(),
  });
}

export function useDeleteMapping(mappingId: number) {
  const params = { path: { mapping_id: mappingId } };
  return useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/v1/mappings/{mapping_id}", { params })),
    onSettled: useRefreshProject(),
  });
}

export function download(file: Blob, name: string) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function useExportFormats() {
  const { id } = useProject();
  return useQuery({
    queryKey: ["projects", id, "export-formats"],
    queryFn: () =>
      unwrap(api.GET("/api/v1/projects/{project_id}/export-formats", { params: inProject(id) })),
  });
}

/** Fetched, not linked to, so that a refusal can be shown. Gives what the file left out. */
export function useExport() {
  const params = inProject(useProject().id);
  return useMutation({
    mutationFn: async (query: ExportRequest) => {
      const request = api.GET("/api/v1/projects/{project_id}/export", {
        params: { ...params, query },
        parseAs: "blob",
      });
      const file = await unwrap(request);
      const { headers } = (await request).response;
      const disposition = headers.get("Content-Disposition") ?? "";
      download(file, decodeURIComponent(disposition.split("UTF-8''")[1] ?? ""));
      return decodeURIComponent(headers.get("Endoloop-Left-Out") ?? "")
        .split("\n")
        .filter(Boolean);
    },
  });
}
