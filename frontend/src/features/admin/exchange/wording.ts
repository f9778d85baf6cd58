import { plural } from "@/shared/format";

/** "a, b, c and 4 others" */
export function someOf(names: string[]): string {
  if (names.length <= 4) return names.join(", ");
  return `${names.slice(0, 3).join(", ")} and ${plural(names.length - 3, "other")}`;
}
