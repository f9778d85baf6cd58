import { useQueryClient } from "@tanstack/react-query";
import { useCallback, useRef, useState } from "react";

import type { Schemas } from "@/api/client";
import { saveMask } from "@/features/admin/masking/api";
import { notifyRefusal } from "@/shared/ui/Refusal";

import { type Check, SHEETS } from "./api";

type Mask = Pick<Schemas["ContactSheet"], "blanks" | "regions">;

/** A change shows at once, and is saved after the one before it. */
export function useSheetMask(videoId: number, sheet: Schemas["ContactSheet"]) {
  const client = useQueryClient();
  const [mask, setMask] = useState<Mask>({ blanks: sheet.blanks, regions: sheet.regions });
  const revision = useRef(Promise.resolve(sheet.revision));

  function change(changes: Partial<Mask>) {
    const changed = { ...mask, ...changes };
    setMask(changed);
    const save = (seen: number) =>
      saveMask(videoId, changed, seen).catch((error: Error) => {
        notifyRefusal(error);
        // Or the sheet would go on showing as hidden what is not.
        void client.resetQueries({ queryKey: [SHEETS, videoId] });
        throw error;
      });
    revision.current = revision.current.then(save).then((saved) => saved.revision);
    revision.current.catch(() => undefined);
  }

  const unscreened = !sheet.is_screened;
  const check: Check = useCallback(
    async () => ({ video_id: videoId, revision: await revision.current, unscreened }),
    [videoId, unscreened],
  );
  return { mask, change, check };
}
