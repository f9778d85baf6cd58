import { Stack, Text } from "@mantine/core";

import classes from "@/features/surgical/rounds/rounds.module.css";
import { shade } from "@/features/surgical/rounds/shade";

import { strength, strongestCells } from "./dependencies";

export function DependencyMatrix({ matrix }: { matrix: number[][] }) {
  const [lowest, highest] = [Math.min(...matrix.flat()), Math.max(...matrix.flat())];
  const { cells, mean } = strongestCells(matrix);
  const isStrongest = (row: number, column: number) =>
    cells.some((cell) => cell.row === row && cell.column === column);
  const shadeOf = (value: number) => shade("teal", (value - lowest) / (highest - lowest || 1));
  return (
    <Stack gap="xs">
      <table className={classes.matrix} aria-label="Dependency matrix">
        <thead>
          <tr>
            <td>Step</td>
            {matrix[0]?.map((_, column) => (
              <th key={column} scope="col">
                on {2 * column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {matrix.map((values, row) => (
            <tr key={row}>
              <th scope="row">{row}</th>
              {values.map((value, column) => (
                <td key={column} style={{ background: shadeOf(value) }}>
                  {isStrongest(row, column) ? <mark>{strength(value)}</mark> : strength(value)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <Text size="sm">
        Mean of the {cells.length} strongest, outlined: <b>{strength(mean)}</b>
      </Text>
      <Text size="xs" c="dimmed">
        How strongly each step of the clip depends on its even steps, before softmax. Colour runs
        from {strength(lowest)} to {strength(highest)}.
      </Text>
    </Stack>
  );
}
