/** What the lists of operations and of studies are narrowed with. */
import { NativeSelect, TextInput, type TextInputProps } from "@mantine/core";
import { useDebouncedValue, useSessionStorage } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { useState } from "react";

import type { Schemas } from "@/api/client";
import { usePage } from "@/shared/paging/usePage";
import { useProject } from "@/shared/project";
import { useUser } from "@/shared/session";

import { SPLIT_OPTIONS } from "./SplitSelect";

export const TYPING_MS = 200;

export type Sorting = Pick<Schemas["VideoSearch"], "split" | "order">;

/**
 * People come back to the list after every video, so it keeps its filters and its page. It does not
 * keep a search, which may be a patient's name.
 */
export function useListFilters<Filters extends Sorting>(unfiltered: Filters) {
  const key = `endoloop.list.${useUser().id}.${useProject().id}`;
  const [filters, setFilters] = useSessionStorage({
    key,
    defaultValue: unfiltered,
    getInitialValueInEffect: false,
  });
  const [typed, type] = useState("");
  const [search] = useDebouncedValue(typed, TYPING_MS);
  return {
    filters,
    change: (changes: Partial<Filters>) => setFilters({ ...filters, ...changes }),
    typed,
    type,
    search,
    page: usePage([filters, search], undefined, key),
    clear: () => {
      type("");
      setFilters({ ...unfiltered, order: filters.order });
    },
  };
}

export function SearchField(props: TextInputProps & { onType: (text: string) => void }) {
  const { onType, ...input } = props;
  return (
    <TextInput
      type="search"
      aria-label="Search"
      maxLength={200}
      leftSection={<IconSearch size={16} />}
      onChange={({ target }) => onType(target.value)}
      {...input}
    />
  );
}

const ORDERS = [
  { value: "oldest", label: "Oldest first" },
  { value: "newest", label: "Newest first" },
  { value: "name", label: "By name" },
];

export function SplitAndOrder(props: Sorting & { onChange: (changes: Sorting) => void }) {
  const { split, order, onChange } = props;
  return (
    <>
      <NativeSelect
        aria-label="Used for"
        data={[{ value: "", label: "Any use" }, ...SPLIT_OPTIONS]}
        value={split ?? ""}
        onChange={({ target }) => onChange({ split: (target.value || null) as Sorting["split"] })}
      />
      <NativeSelect
        aria-label="Order"
        data={ORDERS}
        value={order}
        onChange={({ target }) => onChange({ order: target.value as Sorting["order"] })}
      />
    </>
  );
}
