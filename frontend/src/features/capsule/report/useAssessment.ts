import { useDebouncedCallback } from "@mantine/hooks";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";

import { isRefusal, retryDelayMs } from "@/shared/delivery";
import { useUser } from "@/shared/session";

import { type Assessment, reportQuery, writeAssessment } from "./api";
import { type Edits, unsentEdits } from "./unsent";

const TYPING_PAUSE_MS = 400;

export type Drafting = ReturnType<typeof useAssessment>;

/** The assessment as typed, which is sent until the server has it. */
export function useAssessment(videoId: number, saved: Assessment) {
  const userId = useUser().id;
  const queryClient = useQueryClient();
  const unsent = unsentEdits(userId, videoId);
  // Shown over the saved text, which has lost the space that was just typed.
  const [typed, setTyped] = useState(() => unsent.read() ?? {});
  const [isSaved, setSaved] = useState(() => !unsent.read());

  const save = useMutation({
    mutationFn() {
      const { queryKey } = reportQuery(videoId);
      let latest = saved;
      return unsent.deliver(async (edits) => {
        const state = await writeAssessment(videoId, { ...latest, ...edits }, userId);
        latest = state.report.assessment;
        await queryClient.cancelQueries({ queryKey });
        queryClient.setQueryData(queryKey, state);
      });
    },
    scope: { id: unsent.key },
    retry: (_, error) => !isRefusal(error),
    retryDelay: retryDelayMs,
    onSuccess: () => setSaved(!unsent.read()),
  });
  const saveSoon = useDebouncedCallback(() => !save.isPending && save.mutate(), {
    delay: TYPING_PAUSE_MS,
    flushOnUnmount: true,
  });
  useEffect(() => {
    if (!isSaved) saveSoon();
  }, [isSaved, typed, saveSoon]);

  return {
    values: { ...saved, ...typed },
    change(edits: Edits) {
      unsent.add(edits);
      setTyped((earlier) => ({ ...earlier, ...edits }));
      setSaved(false);
    },
    isSaved,
    isHeldUp: save.failureCount > 0,
    refusal: save.error,
  };
}
