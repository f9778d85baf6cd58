import { useEffect, useEffectEvent, useMemo, useSyncExternalStore } from "react";

import { useUser } from "@/shared/session";

import type { Entry, Unsaved } from "./entries";
import { outboxOf } from "./tab";

export const useOutbox = () => outboxOf(useUser().id);

/** What is left out matches anything. */
interface Filter {
  topic?: string;
  videoId?: number;
}

const matching = (filter: Filter) => (entry: Entry) =>
  (filter.topic ?? entry.topic) === entry.topic &&
  (filter.videoId ?? entry.videoId) === entry.videoId;

/** `Change` is what the topic's entries hold. */
export function useUnsaved<Change = unknown>({ topic, videoId }: Filter = {}): Unsaved<Change> {
  const outbox = useOutbox();
  const state = useSyncExternalStore(outbox.subscribe, outbox.getState);
  return useMemo(() => {
    const matches = matching({ topic, videoId });
    const [waiting, refused] = [state.waiting.filter(matches), state.refused.filter(matches)];
    return { waiting, refused, obstacle: waiting[0] ? state.obstacle : null } as Unsaved<Change>;
  }, [state, topic, videoId]);
}

/** `reply` is undefined if another tab sent or discarded the entry: read the server afresh. */
export function useSettled<Change, Reply>(
  filter: Filter,
  listener: (entry: Entry<Change>, reply: Reply | undefined) => void,
): void {
  const outbox = useOutbox();
  const onSettled = useEffectEvent((entry: Entry, reply: unknown) => {
    if (matching(filter)(entry)) listener(entry as Entry<Change>, reply as Reply | undefined);
  });
  useEffect(() => outbox.onSettled((entry, reply) => onSettled(entry, reply)), [outbox]);
}
