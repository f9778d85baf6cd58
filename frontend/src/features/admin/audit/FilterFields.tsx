import { Grid, NativeSelect, TextInput } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { ChangeEvent } from "react";

import { projectsQuery } from "@/shared/project";
import { usersQuery } from "@/shared/users";
import { VideoPicker } from "@/shared/videos/VideoPicker";

import { useActions } from "./api";
import { type Filters, KINDS } from "./search";

interface Props {
  filters: Filters;
  onChange: (changes: Filters) => void;
}

const QUARTER = { base: 12, sm: 6 };

const options = (any: string, rows: { id: number; name: string }[] = []) => [
  { value: "", label: any },
  ...rows.map(({ id, name }) => ({ value: String(id), label: name })),
];

export function FilterFields({ filters, onChange }: Props) {
  const people = useQuery(usersQuery).data;
  const projects = useQuery(projectsQuery).data;
  const actions = useActions().data ?? [];
  const unnamed = filters.video
    ? [{ id: Number(filters.video), name: `Video #${filters.video}` }]
    : [];
  const actionGroups = Object.entries(KINDS).map(([kind, { label, all }]) => ({
    group: label,
    items: [
      { value: kind, label: all },
      ...actions
        .filter((action) => action.kind === kind)
        .map(({ name, title }) => ({ value: name, label: title })),
    ],
  }));
  const bound = (name: keyof Filters) => ({
    value: filters[name] ?? "",
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      onChange({ [name]: target.value }),
  });
  return (
    <Grid columns={24} gap="xs">
      <Grid.Col span={{ base: 24, sm: 12 }}>
        <TextInput
          label="Search"
          type="search"
          placeholder="A name, a patient code, an address or any words"
          maxLength={200}
          leftSection={<IconSearch size={16} />}
          {...bound("text")}
        />
      </Grid.Col>
      <Grid.Col span={QUARTER}>
        <TextInput label="From" type="date" {...bound("from")} />
      </Grid.Col>
      <Grid.Col span={QUARTER}>
        <TextInput label="To" type="date" {...bound("to")} />
      </Grid.Col>
      <Grid.Col span={QUARTER}>
        <NativeSelect label="Person" data={options("Anyone", people)} {...bound("person")} />
      </Grid.Col>
      <Grid.Col span={QUARTER}>
        <NativeSelect
          label="Action"
          data={[{ value: "", label: "Any" }, ...actionGroups]}
          {...bound("action")}
        />
      </Grid.Col>
      <Grid.Col span={QUARTER}>
        <NativeSelect
          label="Project"
          data={options("Any", projects)}
          value={filters.project ?? ""}
          onChange={({ target }) => onChange({ project: target.value, video: "" })}
        />
      </Grid.Col>
      <Grid.Col span={QUARTER}>
        {Number(filters.project) > 0 ? (
          <VideoPicker
            key={filters.project}
            label="Video"
            projectId={Number(filters.project)}
            leading={options("Any")}
            value={filters.video ?? ""}
            onChange={(video) => onChange({ video })}
          />
        ) : (
          <NativeSelect
            label="Video"
            data={options("Choose a project first", unnamed)}
            disabled={!filters.video}
            {...bound("video")}
          />
        )}
      </Grid.Col>
    </Grid>
  );
}
