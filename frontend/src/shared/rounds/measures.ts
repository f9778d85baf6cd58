export interface Measure {
  name: string;
  value: number | null;
  meaning: string;
  /** How it is written, if not as a percentage. */
  format?: (value: number) => string;
}

export const score = (value: number) => value.toFixed(3);

export const figureOf = ({ value, format }: Measure) =>
  value !== null && format ? format(value) : rate(value);

export const rate = (value: number | null) =>
  value === null ? "not measured" : `${(value * 100).toFixed(1)}%`;

export const inLine = (measures: Measure[]) =>
  measures.map((measure) => `${measure.name} ${figureOf(measure)}`).join(" · ");
