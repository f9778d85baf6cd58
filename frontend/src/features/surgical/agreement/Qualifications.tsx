import { Table } from "@mantine/core";

import { percent } from "@/shared/format";
import { DialogButton } from "@/shared/ui/DialogButton";
import { Loaded } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Page";
import { TableHead } from "@/shared/ui/TableHead";

import { useQualifications } from "./api";
import { Figure, inSeconds, Timelines } from "./Timelines";

const COLUMNS = ["Name", "Handed in", "Frames compared", "Cohen’s kappa", "Boundaries apart"];

/** Nothing, unless someone has been given one. */
export function Qualifications() {
  const query = useQualifications();
  if (!query.error && !query.data?.length) return null;
  return (
    <Section title="Qualifications" description="New raters, scored against locked references.">
      <Loaded query={query}>
        {(all) => (
          <Table>
            <TableHead columns={COLUMNS} hasActions />
            <Table.Tbody>
              {all.map(({ rater, given, handed_in, score }) => (
                <Table.Tr key={rater.id}>
                  <Table.Th scope="row">{rater.name}</Table.Th>
                  <Table.Td>
                    {handed_in} of {given}
                  </Table.Td>
                  <Table.Td>{score ? percent(score.compared_share) : "–"}</Table.Td>
                  <Table.Td>
                    <Figure of={score?.pairs[0]?.kappa} />
                  </Table.Td>
                  <Table.Td>
                    <Figure of={score?.boundary_s} as={inSeconds} />
                  </Table.Td>
                  <Table.Td ta="right">
                    {score && (
                      <DialogButton label="By label" variant="default" size="compact-sm">
                        {() => <Timelines figures={score} />}
                      </DialogButton>
                    )}
                  </Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        )}
      </Loaded>
    </Section>
  );
}
