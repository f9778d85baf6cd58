import { Progress, Table } from "@mantine/core";
import type { ReactNode } from "react";

import type { Schemas } from "@/api/client";
import { Name } from "@/shared/ui/Name";
import { Section } from "@/shared/ui/Page";
import { phaseColor } from "@/features/surgical/phases";
import { useProject } from "@/shared/project";
import { rate } from "@/shared/rounds/measures";

import { PhaseName } from "./PhaseName";

const COLUMNS = { precision: "Precision", recall: "Recall", f1: "F1", jaccard: "Jaccard" } as const;
const FIGURES = Object.keys(COLUMNS) as (keyof typeof COLUMNS)[];

export function PhaseTable({ metrics }: { metrics: Schemas["SurgicalMetrics"] }) {
  const project = useProject();
  const figuresOf = (id: number) => metrics.phases.find(({ phase_id }) => phase_id === id);
  const standing = project.phases.filter(({ id, kind }) => kind === "phase" || figuresOf(id));
  const merged = project.merged_phases.filter(({ id }) => figuresOf(id));
  return (
    <Section
      title="Phase by phase"
      description="Online. Precision is the share of a predicted phase that is right, recall the share of a labelled phase that is found; F1 and Jaccard combine them."
    >
      <Table
        aria-label="Results per phase"
        verticalSpacing={5}
        style={{ fontVariantNumeric: "tabular-nums" }}
      >
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Phase</Table.Th>
            {FIGURES.map((figure) => (
              <Table.Th key={figure} ta="right">
                {COLUMNS[figure]}
              </Table.Th>
            ))}
            <Table.Td w="22%" />
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {standing.map((phase) => (
            <Row key={phase.id} figures={figuresOf(phase.id)} color={phaseColor(project, phase.id)}>
              <PhaseName phase={phase} />
            </Row>
          ))}
          {merged.map(({ id, name }) => (
            <Row key={id} figures={figuresOf(id)}>
              <Name maw={300}>{`${name} (merged since)`}</Name>
            </Row>
          ))}
          <Row figures={metrics}>
            <b>Mean</b>
          </Row>
        </Table.Tbody>
      </Table>
    </Section>
  );
}

interface RowProps {
  figures: Pick<Schemas["PhaseOverlap"], keyof typeof COLUMNS> | undefined;
  color?: string;
  children: ReactNode;
}

function Row({ figures, color = "gray.5", children }: RowProps) {
  return (
    <Table.Tr>
      <Table.Td>{children}</Table.Td>
      {FIGURES.map((figure) => (
        <Table.Td key={figure} ta="right">
          {figures ? rate(figures[figure]) : "–"}
        </Table.Td>
      ))}
      <Table.Td c="dimmed">
        {figures ? (
          <Progress aria-hidden value={figures.jaccard * 100} color={color} />
        ) : (
          "Not measured"
        )}
      </Table.Td>
    </Table.Tr>
  );
}
