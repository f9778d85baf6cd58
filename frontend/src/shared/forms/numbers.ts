/** NaN for anything else: "1,000" and "1.000" must not pass for the whole number 1. */
export function parseNumber(text: string, hasDecimals: boolean): number {
  const form = hasDecimals ? /^(\d+[.,]?|\d*[.,]\d+)$/ : /^\d+$/;
  return form.test(text.trim()) ? Number(text.replace(",", ".")) : NaN;
}

/** A form's rule. Unlike Mantine's `isInRange`, it refuses NaN. */
export const isBetween =
  (min: number, max: number, message = `A whole number from ${min} to ${max}.`) =>
  (value: unknown) =>
    typeof value === "number" && value >= min && value <= max ? null : message;
