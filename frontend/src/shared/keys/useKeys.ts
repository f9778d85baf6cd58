import { useEffectEvent, useLayoutEffect } from "react";
import { flushSync } from "react-dom";

/** What each key presses when it has the focus. */
const PRESSED_BY: Record<string, string | undefined> = {
  " ": "button, select, summary, [role=button]",
  enter: "button, select, summary, [role=button], a[href]",
};

// A click leaves the focus on its button too, and the next key then makes it `:focus-visible`.
let clicked = new WeakSet<EventTarget>();
addEventListener(
  "pointerdown",
  (event) => event.composedPath().forEach((target) => clicked.add(target)),
  { capture: true },
);
addEventListener("keydown", ({ key }) => key === "Tab" && (clicked = new WeakSet()), {
  capture: true,
});

/**
 * Runs the action named by a key's lower-case `event.key`, once per press unless it
 * `repeats`.
 *
 * Shift is let through, because some keyboards need it for digits, unless an action is
 * named "shift+" and the key. Enter and Space are left to a button that was reached by keyboard.
 */
export function useKeys(
  actions: Record<string, (() => void) | undefined>,
  { repeats = false } = {},
): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const key = event.key?.toLowerCase();
    const action = (event.shiftKey && actions[`shift+${key}`]) || actions[key];
    const isChord = event.ctrlKey || event.metaKey || event.altKey;
    if (!action || isChord || event.defaultPrevented || isKeyboardTaken()) return;
    if (isForFocused(key)) return;
    event.preventDefault();
    // Rendering at once means that the next press can never act on the clip just answered.
    if (repeats || !event.repeat) flushSync(action);
  });
  // Before the screen is painted, or a key pressed as it appears would be lost.
  useLayoutEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}

function isForFocused(key: string): boolean {
  const [focused, selector] = [document.activeElement, PRESSED_BY[key]];
  return !!selector && !!focused?.matches(selector) && !clicked.has(focused);
}

function isKeyboardTaken(): boolean {
  return document.querySelector("[role=dialog], [role=menu], input:focus, textarea:focus") !== null;
}
