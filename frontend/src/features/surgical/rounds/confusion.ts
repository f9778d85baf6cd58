import type { Schemas } from "@/api/client";

interface Phases<Phase> {
  phases: Phase[];
  merged_phases: Pick<Schemas["MergedPhase"], "id" | "merged_into_id">[];
}

/** Counts in today's phases: a merged one adds to its absorber, and unused ones are left out. */
export function tabulate<Phase extends { id: number }>(
  confusion: Schemas["Confusion"][],
  { phases, merged_phases }: Phases<Phase>,
) {
  const today = (id: number) => merged_phases.find((each) => each.id === id)?.merged_into_id ?? id;
  const cells = confusion.map((cell) => ({
    labelled: today(cell.true_phase_id),
    predicted: today(cell.predicted_phase_id),
    samples: cell.samples,
  }));
  const sum = (some: typeof cells) => some.reduce((total, { samples }) => total + samples, 0);
  const columns = phases.filter(({ id }) =>
    cells.some(({ labelled, predicted }) => labelled === id || predicted === id),
  );
  const rows = columns.map((phase) => {
    const own = cells.filter(({ labelled }) => labelled === phase.id);
    const counts = columns.map((predicted) => ({
      predicted,
      samples: sum(own.filter((cell) => cell.predicted === predicted.id)),
    }));
    return { phase, total: sum(own), counts };
  });
  return { columns, rows };
}
