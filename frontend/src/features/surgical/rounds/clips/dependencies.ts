const STRONGEST = 5;

/** The cells that make a clip's score (LRTD, eq. 4), and their mean. Ties go to the earlier cell. */
export function strongestCells(matrix: number[][]) {
  const cells = matrix
    .flatMap((values, row) => values.map((value, column) => ({ row, column, value })))
    .toSorted((a, b) => b.value - a.value)
    .slice(0, STRONGEST);
  return { cells, mean: cells.reduce((sum, { value }) => sum + value, 0) / cells.length };
}

/** Three significant digits, since dependencies have no fixed scale. */
export const strength = (value: number) =>
  value.toLocaleString("en", { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
