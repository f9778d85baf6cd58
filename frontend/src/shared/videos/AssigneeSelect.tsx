import { NativeSelect } from "@mantine/core";
import type { Schemas } from "@/api/client";
import { useProject } from "@/shared/project";
import { ROLE_NAMES } from "@/shared/session";

const UNASSIGNED = { surgeon: "Anyone", physician: "Nobody" };

interface Props {
  video: Schemas["Video"];
  among: keyof typeof UNASSIGNED;
  disabled: boolean;
  onAssign: (userId: number | null) => void;
}

/** Offers the project's active members in one role, and the assignee even if no longer among them. */
export function AssigneeSelect({ video: { name, assignee }, among, disabled, onAssign }: Props) {
  const others = useProject().members.filter(
    ({ role, id, active }) => active && role === among && id !== assignee?.id,
  );
  const people = assignee ? [assignee, ...others] : others;
  return (
    <NativeSelect
      aria-label={`${ROLE_NAMES[among]} for ${name}`}
      size="xs"
      w={{ base: 116, md: 150 }}
      disabled={disabled}
      data={[
        { value: "", label: UNASSIGNED[among] },
        ...people.map((person) => ({ value: String(person.id), label: person.name })),
      ]}
      value={assignee?.id ?? ""}
      onChange={(event) => onAssign(Number(event.target.value) || null)}
    />
  );
}
