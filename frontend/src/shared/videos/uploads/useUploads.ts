import { useEffect, useRef, useState } from "react";

import { isClientError, type Schemas } from "@/api/client";
import { forgetUpload, recognise, upload } from "@/api/upload";
import { useProject, useRefreshProject } from "@/shared/project";
import { addVideo } from "@/shared/videos/api";
import type { Split } from "@/shared/videos/SplitSelect";

import { asOneFile, type Source, titleOf } from "./sources";

export interface Draft {
  id: number;
  /** Several are joined, in this order. */
  sources: Source[];
  /** Left empty, these two get pseudonyms. */
  name: string;
  patientCode: string;
  /** Shared by the drafts of one patient, whose code may not be known yet. */
  patient: number;
  date: string;
  device: string;
  /** By default the patient’s, or one in five for validation. */
  split?: Split;
  progress?: number;
  /** For the connection to come back. */
  isWaiting?: boolean;
  failure?: string;
}

export interface Added {
  id: number;
  title: string;
  video: Schemas["Video"];
  isRepeat: boolean;
}

interface Sent {
  key: string;
  uploadIds: string[];
}

// A browser has six connections to a site, and the page needs some of them.
const AT_ONCE = 3;
const LONGEST_NAME = 200;

let lastId = 0;

/** Videos waiting to be added. Each leaves the list once it is stored. */
export function useUploads() {
  const project = useProject();
  const refresh = useRefreshProject();
  const [drafts, setDrafts] = useState<Draft[]>([]);
  const [added, setAdded] = useState<Added[]>([]);
  const [sending, setSending] = useState(false);
  // By key, until the server has answered: it may have added them, and the reply got lost.
  const unanswered = useRef(new Map<string, string[]>());
  const transfer = useRef<AbortController>(null);
  useEffect(() => () => transfer.current?.abort(), []);

  const change = (id: number, changes: Partial<Draft>) =>
    setDrafts((all) => all.map((draft) => (draft.id === id ? { ...draft, ...changes } : draft)));
  const remove = (id: number) => setDrafts((all) => all.filter((draft) => draft.id !== id));

  const setCode = (patient: number, patientCode: string) =>
    setDrafts((all) =>
      all.map((each) => (each.patient === patient ? { ...each, patientCode } : each)),
    );

  /** Gives it, and its patient’s drafts below it, to another’s patient or to a new one. */
  function setPatient(draft: Draft, of?: Draft) {
    const changes = { patient: of?.patient ?? ++lastId, patientCode: of?.patientCode ?? "" };
    const moves = ({ id, patient }: Draft) => patient === draft.patient && id >= draft.id;
    setDrafts((all) => all.map((each) => (moves(each) ? { ...each, ...changes } : each)));
  }

  function add(sources: Source[]) {
    const blank = { name: "", patientCode: "", date: "", device: "" };
    const more = sources.map((each) => ({
      id: ++lastId,
      patient: lastId,
      sources: [each],
      ...blank,
    }));
    setDrafts((all) => [...all, ...more]);
  }

  async function send(draft: Draft, signal: AbortSignal): Promise<Sent> {
    change(draft.id, { progress: 0, failure: undefined });
    const onWaiting = (isWaiting: boolean) => change(draft.id, { isWaiting });
    const files = draft.sources.map(asOneFile);
    const key = [draft.name.trim(), ...(await Promise.all(files.map(recognise)))].join("/");
    if (unanswered.current.has(key)) return { key, uploadIds: unanswered.current.get(key)! };
    const total = files.reduce((sum, file) => sum + file.size, 0) || 1;
    const uploadIds = [];
    let sent = 0;
    for (const file of files) {
      const onProgress = (share: number) =>
        change(draft.id, { progress: (sent + share * file.size) / total });
      uploadIds.push(await upload(file, { signal, onProgress, onWaiting }));
      sent += file.size;
    }
    return { key, uploadIds };
  }

  /** `codes` has those given so far, by patient: null where a request for one has failed. */
  async function store(
    draft: Draft,
    { key, uploadIds }: Sent,
    codes: Map<number, string | null>,
    release: boolean,
  ) {
    const code = draft.patientCode.trim() || codes.get(draft.patient);
    if (code === null) throw new Error("It waits for the same patient’s one above.");
    codes.set(draft.patient, code ?? null);
    unanswered.current.set(key, uploadIds);
    const source = draft.sources[0]!;
    const { video, isRepeat } = await addVideo(project.id, {
      key,
      upload_ids: uploadIds,
      name: draft.name.trim() || null,
      original_name: source.name.trim().slice(0, LONGEST_NAME) || null,
      patient_code: code,
      recorded_on: draft.date || null,
      device: draft.device.trim() || null,
      split: draft.split,
      release,
    }).catch((error: Error) => {
      if (isClientError(error)) unanswered.current.delete(key);
      throw error;
    });
    unanswered.current.delete(key);
    codes.set(draft.patient, video.patient_code);
    if (!code) setCode(draft.patient, video.patient_code);
    const result = { id: draft.id, title: titleOf(source), video, isRepeat };
    setAdded((all) => [...all, result]);
    await Promise.all(uploadIds.map(forgetUpload));
    remove(draft.id);
    void refresh();
    return result;
  }

  /** Resolves to what was added. One that fails does not hold up the others. */
  async function sendAll(release: boolean): Promise<Added[]> {
    transfer.current = new AbortController();
    const { signal } = transfer.current;
    const waiting = [...drafts];
    const stored: Added[] = [];
    const codes = new Map<number, string | null>();
    // Videos are added in the order listed, whichever arrives first.
    let storing = Promise.resolve();

    async function take(draft: Draft) {
      const fail = (error: Error) => {
        const failure = signal.aborted ? undefined : error.message;
        change(draft.id, { progress: undefined, isWaiting: false, failure });
      };
      const arrival = send(draft, signal).catch(fail);
      storing = storing.then(async () => {
        const sent = await arrival;
        if (sent) await store(draft, sent, codes, release).then((each) => stored.push(each), fail);
      });
      await arrival;
    }
    async function takeWaiting() {
      while (waiting.length && !signal.aborted) await take(waiting.shift()!);
    }

    setSending(true);
    await Promise.all(Array.from({ length: AT_ONCE }, takeWaiting));
    await storing;
    setSending(false);
    return stored;
  }

  return {
    drafts,
    added,
    sending,
    add,
    change,
    setCode,
    setPatient,
    remove,
    sendAll,
    forgetAdded: () => setAdded([]),
    stop: () => transfer.current?.abort(),
  };
}
