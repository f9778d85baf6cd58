import { NativeSelect } from "@mantine/core";

import { useProject } from "@/shared/project";
import { type Sorting, SplitAndOrder } from "@/shared/videos/ListFilters";
import type { VideoSearch } from "@/shared/videos/search";

export type Filters = Sorting & Pick<VideoSearch, "state" | "assignee_id">;

const STATES = [
  { value: "", label: "Any state" },
  { value: "processing", label: "Processing" },
  { value: "held", label: "To release" },
  { value: "failed", label: "Failed" },
  { value: "ready", label: "Ready" },
];
const UNASSIGNED = "unassigned";

export function OperationFilters(props: Filters & { onChange: (changes: Filters) => void }) {
  const { state, assignee_id, onChange } = props;
  const surgeons = useProject().members.filter(({ role }) => role === "surgeon");
  return (
    <>
      <NativeSelect
        aria-label="State"
        data={STATES}
        value={state ?? ""}
        onChange={({ target }) => onChange({ state: (target.value || null) as Filters["state"] })}
      />
      <NativeSelect
        aria-label="Surgeon"
        maw={200}
        data={[
          { value: "", label: "Any surgeon" },
          { value: UNASSIGNED, label: "Not assigned" },
          ...surgeons.map(({ id, name }) => ({ value: String(id), label: name })),
        ]}
        value={assignee_id === null ? UNASSIGNED : (assignee_id ?? "")}
        onChange={({ target: { value } }) =>
          onChange({ assignee_id: value === UNASSIGNED ? null : Number(value) || undefined })
        }
      />
      <SplitAndOrder {...props} />
    </>
  );
}
