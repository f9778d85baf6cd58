import { NativeSelect, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { Schemas } from "@/api/client";
import { plural } from "@/shared/format";
import { TableHead } from "@/shared/ui/TableHead";

type Mention = Schemas["VideoMatch"] | Schemas["NameMatch"] | Schemas["TrackMatch"];

const LEFT_OUT = "left out";

/** With its track, where the files have several. */
const nameOf = (mention: Mention) => ("key" in mention ? mention.key : mention.name);

export function MentionCell({ mention }: { mention: Mention }) {
  return (
    <Table.Td style={{ overflowWrap: "anywhere" }}>
      {nameOf(mention) || "(no name)"}
      <Text size="xs" c="dimmed">
        {plural(mention.labels, "label")}, from {mention.place}
      </Text>
    </Table.Td>
  );
}

interface TableProps<Match> {
  mentions: Match[];
  children: (mention: Match) => ReactNode;
}

export function MatchTable<Match extends Mention>({ mentions, children }: TableProps<Match>) {
  return (
    <Table.ScrollContainer minWidth={500} maxHeight={375} type="native">
      <Table stickyHeader layout="fixed" maw={820}>
        <TableHead columns={["In the files", "In the project"]} />
        <Table.Tbody>
          {mentions.map((mention) => (
            <Table.Tr key={nameOf(mention)}>
              <MentionCell mention={mention} />
              <Table.Td>{children(mention)}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}

interface Props {
  mention: Mention;
  /** Null if it is left out, and undefined while it has no match. */
  value: string | number | null | undefined;
  error?: string | null;
  onChange: (value: string | null) => void;
}

/** What the field for any match needs. `leading` goes before what it may be matched with. */
export function matchField({ mention, value, error, onChange }: Props) {
  const unmatched = mention.left_out ? LEFT_OUT : "";
  const shown = value === null ? LEFT_OUT : String(value ?? unmatched);
  return {
    "aria-label": `Match for ${nameOf(mention)}`,
    leading: [
      { value: "", label: "No match: choose…", disabled: true },
      { value: LEFT_OUT, label: "Leave out" },
    ],
    value: shown,
    error: error ?? !shown,
    onChange: (chosen: string) => onChange(chosen === LEFT_OUT ? null : chosen),
  };
}

export function MatchSelect(props: Props & { options: { value: string; label: string }[] }) {
  const { leading, onChange, ...field } = matchField(props);
  return (
    <NativeSelect
      {...field}
      data={[...leading, ...props.options]}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
