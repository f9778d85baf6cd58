import { Table, Text } from "@mantine/core";

import { TableHead } from "@/shared/ui/TableHead";

import type { Added } from "./useUploads";

/** Which file became which video. */
export function AddedList({ added }: { added: Added[] }) {
  return (
    <Table layout="fixed" style={{ overflowWrap: "anywhere" }}>
      <TableHead columns={[{ children: "File", w: "50%" }, "Added as", "Patient code"]} />
      <Table.Tbody>
        {added.map(({ id, title, video, isRepeat }) => (
          <Table.Tr key={id}>
            <Table.Td>{title}</Table.Td>
            <Table.Td>
              {video.name}
              {isRepeat && (
                <Text size="xs" c="dimmed">
                  It was there already
                </Text>
              )}
            </Table.Td>
            <Table.Td>{video.patient_code}</Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
