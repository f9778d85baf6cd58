/** A model's settings, in words. */
export function listed(settings: [string, unknown][]): string {
  const inWords = (value: unknown) =>
    value instanceof Object ? `(${listed(Object.entries(value))})` : String(value);
  return settings
    .map(([name, value]) => `${name.replaceAll("_", " ")} ${inWords(value)}`)
    .join(" · ");
}
