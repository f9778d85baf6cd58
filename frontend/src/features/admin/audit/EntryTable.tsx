import { Anchor, Badge, Table, Text } from "@mantine/core";

import type { Schemas } from "@/api/client";

import { TableHead } from "@/shared/ui/TableHead";
import { type Filters, KINDS } from "./search";

interface Props {
  entries: Schemas["AuditEntry"][];
  onNarrow: (changes: Filters) => void;
}

const COLUMNS = [
  { children: "When, and from where", w: 205 },
  { children: "Kind", w: 105 },
  "What happened",
  { children: "Project and video", w: "22%" },
];

const TO_THE_SECOND = new Intl.DateTimeFormat(undefined, {
  dateStyle: "medium",
  timeStyle: "medium",
});

export function EntryTable({ entries, onNarrow }: Props) {
  return (
    <Table layout="fixed" verticalSpacing={6} style={{ overflowWrap: "anywhere" }}>
      <TableHead columns={COLUMNS} />
      <Table.Tbody>
        {entries.map((entry) => (
          <Table.Tr key={entry.id}>
            <Table.Td>
              <time dateTime={entry.created_at}>
                {TO_THE_SECOND.format(new Date(entry.created_at))}
              </time>
              <Text size="xs" c="dimmed">
                {entry.address}
              </Text>
            </Table.Td>
            <Table.Td>
              <Badge color={KINDS[entry.kind].color}>{KINDS[entry.kind].label}</Badge>
            </Table.Td>
            <Table.Td>{entry.sentence}</Table.Td>
            <Table.Td>
              <Text size="xs" c="dimmed">
                {entry.project_name}
              </Text>
              {entry.video_id && (
                <Anchor
                  component="button"
                  size="sm"
                  ta="left"
                  title="Show only this video"
                  onClick={() =>
                    onNarrow({ project: String(entry.project_id), video: String(entry.video_id) })
                  }
                >
                  {entry.video_name
                    ? `${entry.video_name} (patient ${entry.patient_code})`
                    : `Video #${entry.video_id} (erased)`}
                </Anchor>
              )}
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
