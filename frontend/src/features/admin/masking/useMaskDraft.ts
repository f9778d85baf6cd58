import type { Schemas } from "@/api/client";
import { useDraft } from "@/shared/forms/useDraft";
import { useRefreshProject } from "@/shared/project";

import { saveMask } from "./api";

export type MaskDraft = ReturnType<typeof useMaskDraft>;

export function useMaskDraft(videoId: number, saved: Schemas["VideoMask"]) {
  return useDraft({
    row: saved,
    valuesOf: ({ regions, blanks }) => ({ regions, blanks }),
    save: ({ values, revision }) => saveMask(videoId, values, revision),
    refresh: useRefreshProject(),
  });
}
