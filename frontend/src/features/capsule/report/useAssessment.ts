import { useEffect, useState } from "react";

import type { Schemas } from "@/api/client";
import { reportPath } from "@/features/capsule/paths";
import type { Saved, Source } from "@/features/capsule/review/useSaved";
import type { Entry } from "@/shared/outbox/entries";
import { useOutbox, useSettled, useUnsaved } from "@/shared/outbox/useOutbox";

import { type Assessment, assessmentRequest, fetchReport } from "./api";

const TYPING_PAUSE_MS = 400;

type Edits = Partial<Assessment>;
type State = Schemas["ReportState"];

interface Change {
  edits: Edits;
  revision: number;
}

const editsOf = (entries: readonly Entry<Change>[]): Edits =>
  Object.assign({}, ...entries.map(({ change }) => change.edits));

export const REPORT: Source<State, Change> = {
  topic: "report",
  fetch: fetchReport,
  withDelivered(saved, { edits }, reply) {
    const assessment = { ...saved.report.assessment, ...edits };
    return reply ?? { ...saved, report: { ...saved.report, assessment } };
  },
};

export type SavedReport = Saved<State, Change>;
export type Drafting = ReturnType<typeof useAssessment>;

/** The assessment as typed, and whether the report on screen has all that was done in any tab. */
export function useAssessment({ video, query, unsaved: text }: SavedReport) {
  const outbox = useOutbox();
  const unsaved = useUnsaved({ videoId: video.id });
  const { report, revision: savedRevision } = query.data!;
  const { refetch } = query;
  const [typed, setTyped] = useState<Edits>({});
  const [isBehind, setIsBehind] = useState(false);

  useSettled({ videoId: video.id }, (_entry, reply) => reply || setIsBehind(true));
  const isWaiting = unsaved.waiting.length > 0;
  const lastRefusedKey = unsaved.refused.at(-1)?.key;
  useEffect(() => {
    if (!isWaiting && (isBehind || lastRefusedKey)) void refetch().then(() => setIsBehind(false));
  }, [isWaiting, isBehind, lastRefusedKey, refetch]);

  const own = [...text.refused, ...text.waiting];
  const values = { ...report.assessment, ...editsOf(own) };
  // The server drops the space that was just typed.
  for (const name of ["indication", "conclusion", "amendment_reason"] as const) {
    if (typed[name]?.trim() === values[name]) values[name] = typed[name];
  }

  function send(change: Change, replaced?: Entry) {
    const body = { ...values, ...change.edits };
    const entry = {
      topic: "report",
      videoId: video.id,
      title: `Your report text for patient ${video.patient_code}`,
      page: reportPath(video),
      request: assessmentRequest(video.id, body, change.revision),
      revises: "assessment",
      delayMs: TYPING_PAUSE_MS,
      change,
    };
    outbox.add(entry, replaced);
  }

  return {
    values,
    change(edits: Edits) {
      setTyped({ ...typed, ...edits });
      const last = outbox.replaceable(video.id);
      const replaced = own.filter(({ key }) => key === last?.key);
      // Unsaved text hides whatever has been saved since it was begun.
      const revision = own[0]?.change.revision ?? savedRevision;
      send({ edits: { ...editsOf(replaced), ...edits }, revision }, replaced[0]);
    },
    unsaved,
    isSaved: !isWaiting && !isBehind && !lastRefusedKey,
    refusal: text.refused.at(-1)?.refusal,
    refusedEdits: editsOf(text.refused),
    /** Only the fields that were edited go over what has been saved meanwhile. */
    sendAgain() {
      outbox.discard(text.refused);
      send({ edits: editsOf(text.refused), revision: savedRevision });
    },
    discard: () => outbox.discard(text.refused),
  };
}
