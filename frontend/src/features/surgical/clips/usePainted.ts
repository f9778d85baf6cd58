import { useEffect, useState } from "react";

/** Follows `value` once the screen has shown it, for work that must not hold that paint back. */
export function usePainted<Value>(value: Value, initial = value): Value {
  const [painted, setPainted] = useState(initial);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    // A task queued from an animation frame runs after that frame is painted.
    const request = requestAnimationFrame(() => (timer = setTimeout(() => setPainted(value))));
    return () => {
      cancelAnimationFrame(request);
      clearTimeout(timer);
    };
  }, [value]);
  return painted;
}
