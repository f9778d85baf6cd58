import { createContext, type ReactNode, use, useLayoutEffect, useReducer } from "react";

import { LeavingWarning } from "@/shared/ui/LeavingWarning";

const CountContext = createContext<((step: number) => void) | null>(null);

/** Asks before leaving while any draft inside is unsaved. A page can have only one such question. */
export function UnsavedGuard({ children }: { children: ReactNode }) {
  const [unsaved, count] = useReducer((sum: number, step: number) => sum + step, 0);
  return (
    <CountContext value={count}>
      {children}
      {unsaved > 0 && (
        <LeavingWarning title="Discard the changes?" action="Discard and leave">
          This page has changes that are not saved.
        </LeavingWarning>
      )}
    </CountContext>
  );
}

export function useReportUnsaved(isUnsaved: boolean): void {
  const count = use(CountContext);
  useLayoutEffect(() => {
    if (!isUnsaved) return;
    count?.(1);
    return () => count?.(-1);
  }, [count, isUnsaved]);
}
