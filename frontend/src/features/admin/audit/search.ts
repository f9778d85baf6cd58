import type { Schemas } from "@/api/client";

export type Filters = Partial<
  Record<"text" | "person" | "action" | "project" | "video" | "from" | "to", string>
>;

type Kind = Schemas["AuditAction"]["kind"];

export const KINDS: Record<Kind, { label: string; all: string; color: string }> = {
  view: { label: "View", all: "All views", color: "gray" },
  change: { label: "Change", all: "All changes", color: "blue" },
  export: { label: "Export", all: "All exports", color: "orange" },
  signature: { label: "Signature", all: "All signatures", color: "teal" },
  account: { label: "Account", all: "All about accounts", color: "grape" },
};

const isKind = (name: string): name is Kind => Object.hasOwn(KINDS, name);

/** When a day begins on this computer's clock. Nothing for a date that is half typed. */
function startOf(day: string | undefined, daysLater = 0) {
  if (!day || !/^[1-8]\d{3}-/.test(day)) return undefined;
  const start = new Date(`${day}T00:00`);
  start.setDate(start.getDate() + daysLater);
  return Number.isNaN(start.getTime()) ? undefined : start.toISOString();
}

export function queryOf({ text, person, action = "", project, video, from, to }: Filters) {
  return {
    text: text?.trim() || undefined,
    user_id: Number(person) || undefined,
    ...(isKind(action) ? { kind: action } : { action: action || undefined }),
    project_id: Number(project) || undefined,
    video_id: Number(video) || undefined,
    since: startOf(from),
    until: startOf(to, 1),
  };
}
