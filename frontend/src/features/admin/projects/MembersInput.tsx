import { MultiSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import { ROLE_NAMES } from "@/shared/session";
import { usersQuery } from "@/shared/users";

interface Props {
  value: number[];
  onChange: (userIds: number[]) => void;
}

export function MembersInput({ value, onChange }: Props) {
  const { data: users = [], error } = useQuery(usersQuery);
  return (
    <MultiSelect
      label="Members"
      description="Admins see every project. Create accounts on the People page."
      placeholder="Add a member"
      searchable
      hidePickedOptions
      nothingFoundMessage="Nobody else to add"
      error={error?.message}
      data={users
        .filter((user) => (user.active && user.role !== "admin") || value.includes(user.id))
        .map((user) => ({
          value: String(user.id),
          label: `${user.name} (${user.active ? ROLE_NAMES[user.role] : "deactivated"})`,
        }))}
      value={value.map(String)}
      onChange={(ids) => onChange(ids.map(Number))}
    />
  );
}
