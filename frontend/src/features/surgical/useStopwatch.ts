import { useEffect, useRef } from "react";

/** Reads the seconds spent since `task` last changed. */
export function useStopwatch(task: unknown): () => number {
  const startedAt = useRef(0);
  useEffect(() => void (startedAt.current = performance.now()), [task]);
  return () => Math.round(performance.now() - startedAt.current) / 1000;
}
