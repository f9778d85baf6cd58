import { Table } from "@mantine/core";
import type { ReactNode } from "react";

/** By heading. Empty ones are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <Table verticalSpacing={5} layout="fixed">
      <Table.Tbody>
        {Object.entries(facts)
          .filter(([, fact]) => fact)
          .map(([name, fact]) => (
            <Table.Tr key={name}>
              <Table.Th scope="row" w={140} c="dimmed" fw={400}>
                {name}
              </Table.Th>
              <Table.Td style={{ overflowWrap: "anywhere" }}>{fact}</Table.Td>
            </Table.Tr>
          ))}
      </Table.Tbody>
    </Table>
  );
}
