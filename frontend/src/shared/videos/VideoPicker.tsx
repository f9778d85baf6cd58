import { Button, MultiSelect, NativeSelect, Select } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

import type { Schemas } from "@/api/client";
import { PAGE_SIZE } from "@/shared/paging/usePage";
import { useProject } from "@/shared/project";
import { notifyRefusal } from "@/shared/ui/Refusal";

import { TYPING_MS } from "./ListFilters";
import {
  allVideosQuery,
  firstVideosQuery,
  useVideosById,
  type VideoSearch,
  videosByIdQuery,
} from "./search";

interface Option {
  value: string;
  label: string;
  disabled?: boolean;
}

const NOTHING_FOUND = "Nothing matches";

const optionOf = ({ id, name }: Schemas["Video"]): Option => ({ value: String(id), label: name });
const distinct = (all: Option[]) => [...new Map(all.map((each) => [each.value, each])).values()];

/** The server has done the filtering, also by what a label does not show. */
function useMatches(projectId: number, among: VideoSearch, typed: string) {
  const [search] = useDebouncedValue(typed, TYPING_MS);
  const { data, error } = useQuery(
    firstVideosQuery(projectId, search ? { ...among, search } : among),
  );
  const matches = search === typed ? (data?.rows.map(optionOf) ?? []) : [];
  const more = (data?.total ?? 0) - PAGE_SIZE;
  const label = `…and ${more.toLocaleString("en")} more: type to find them`;
  return {
    matches:
      more > 0 && matches.length ? [...matches, { value: "…", label, disabled: true }] : matches,
    status: error?.message ?? (search === typed && data ? null : "Searching…"),
    total: useQuery(firstVideosQuery(projectId, among)).data?.total ?? 0,
  };
}

interface Props {
  projectId: number;
  among?: VideoSearch;
  /** Offered before the videos. */
  leading?: Option[];
  /** A video's id, or a leading option's value. */
  value: string;
  /** Its name, where the caller knows it: a table of pickers would ask for each. */
  chosenName?: string;
  onChange: (value: string) => void;
  label?: string;
  "aria-label"?: string;
  error?: ReactNode;
  maw?: number;
}

/** A plain list while the videos fit on a page, and otherwise a search. */
export function VideoPicker(props: Props) {
  const { projectId, among = {}, leading = [], value, chosenName, onChange, ...input } = props;
  const first = useQuery(firstVideosQuery(projectId, among)).data;
  const listed = [...leading, ...(first?.rows.map(optionOf) ?? [])];
  const known = listed.find((each) => each.value === value)?.label ?? chosenName;
  const asked = first && known === undefined && Number(value) ? [Number(value)] : [];
  const found = useQuery(videosByIdQuery(projectId, asked)).data;
  const name = found ? (found.get(Number(value))?.name ?? `Video #${value}`) : "…";
  const chosen = { ...listed.find((each) => each.value === value), value, label: known ?? name };

  const [typed, setTyped] = useState("");
  const search = typed === chosen.label ? "" : typed;
  const { matches, status } = useMatches(projectId, among, search);
  if (!first || first.total <= PAGE_SIZE) {
    return (
      <NativeSelect
        {...input}
        data={distinct([...listed, chosen])}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    );
  }
  const offered = new Set([...(search ? [] : leading), ...matches].map((each) => each.value));
  return (
    <Select
      {...input}
      searchable
      allowDeselect={false}
      maxLength={200}
      data={distinct([...leading, ...matches, chosen])}
      filter={({ options }) => options.filter((each) => "value" in each && offered.has(each.value))}
      nothingFoundMessage={status ?? NOTHING_FOUND}
      value={value}
      onChange={(picked) => picked !== null && onChange(picked)}
      onSearchChange={setTyped}
      onFocus={({ target }) => target.select()}
    />
  );
}

interface MultiProps {
  label: string;
  description?: string;
  among?: VideoSearch;
  mayChooseAll?: boolean;
  nothingFound?: string;
  value: number[];
  onChange: (ids: number[]) => void;
}

export function VideoMultiPicker(props: MultiProps) {
  const { among = {}, mayChooseAll, nothingFound, value, onChange, ...input } = props;
  const [{ id }, client] = [useProject(), useQueryClient()];
  const [typed, setTyped] = useState("");
  const { matches, status, total } = useMatches(id, among, typed);
  const named = useVideosById(value).data;
  const chosen = value.map((each) => ({
    value: String(each),
    label: named?.get(each)?.name ?? "…",
  }));
  const offered = new Set(matches.map((each) => each.value));
  const chooseAll = useMutation({
    mutationFn: () => client.fetchQuery(allVideosQuery(id, among)),
    onSuccess: ({ rows }) => onChange(rows.map((video) => video.id)),
    onError: notifyRefusal,
  });
  return (
    <div>
      <MultiSelect
        {...input}
        searchable
        clearable
        maxLength={200}
        styles={{ pillsList: { maxHeight: 120, overflowY: "auto" } }}
        data={distinct([...matches, ...chosen.filter((each) => !offered.has(each.value))])}
        filter={({ options }) =>
          options.filter((each) => "value" in each && offered.has(each.value))
        }
        nothingFoundMessage={status ?? nothingFound ?? NOTHING_FOUND}
        value={value.map(String)}
        onChange={(ids) => onChange(ids.map(Number))}
        onSearchChange={setTyped}
      />
      {mayChooseAll && (
        <Button
          variant="subtle"
          size="compact-sm"
          mt={4}
          disabled={total === 0}
          loading={chooseAll.isPending}
          onClick={() => chooseAll.mutate()}
        >
          Choose all {total.toLocaleString("en")}
        </Button>
      )}
    </div>
  );
}
