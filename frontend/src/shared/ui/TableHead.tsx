import { Table, type TableThProps, VisuallyHidden } from "@mantine/core";

interface Props {
  columns: (string | (TableThProps & { children: string }))[];
  /** Whether each row ends in its buttons. */
  hasActions?: boolean;
}

export function TableHead({ columns, hasActions }: Props) {
  const cells = columns.map((column) =>
    typeof column === "string" ? { children: column } : column,
  );
  return (
    <Table.Thead>
      <Table.Tr>
        {cells.map((cell) => (
          <Table.Th key={cell.children} {...cell} />
        ))}
        {hasActions && (
          <Table.Th>
            <VisuallyHidden>Actions</VisuallyHidden>
          </Table.Th>
        )}
      </Table.Tr>
    </Table.Thead>
  );
}
