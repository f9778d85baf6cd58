/** A matrix cell's background, dark enough for white text at any strength from 0 to 1. */
export const shade = (color: "teal" | "orange", strength: number) =>
  `color-mix(in oklab, var(--mantine-color-${color}-9) ${90 * strength}%, var(--mantine-color-dark-8))`;
