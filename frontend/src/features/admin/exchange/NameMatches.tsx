import { Table } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { capitalised } from "@/shared/format";
import { type ImportQuestion, useKind } from "@/shared/kinds";
import { Section } from "@/shared/ui/Page";
import { useProject } from "@/shared/project";
import { TableHead } from "@/shared/ui/TableHead";

import { MatchSelect, MentionCell } from "./Mention";

type Match = Schemas["NameMatch"];

export function NameMatches({ preview: { names }, choices, choose }: ImportQuestion) {
  const project = useProject();
  const { nouns, exchange } = useKind();
  const known = names.filter((each) => each.is_known);
  const unknown = names.filter((each) => !each.is_known);
  const advice = (unknown.length > 0 && exchange.unknownNameAdvice) || "";
  const map = ({ name }: Match, value: string | null) =>
    choose({ names: { ...choices.names, [name]: (Number(value) || value) as Match["target"] } });
  return (
    <Section
      title={capitalised(nouns.names)}
      description={`The project knows ${known.length} of the ${names.length} names. ${advice}`}
    >
      <Table.ScrollContainer minWidth={500} maxHeight={375} type="native">
        <Table stickyHeader layout="fixed" maw={820}>
          <TableHead columns={["In the files", "In the project"]} />
          <Table.Tbody>
            {[...unknown, ...known].map((match) => (
              <Table.Tr key={match.name}>
                <MentionCell mention={match} />
                <Table.Td>
                  <MatchSelect
                    mention={match}
                    value={
                      Object.hasOwn(choices.names, match.name)
                        ? choices.names[match.name]
                        : (match.target ?? undefined)
                    }
                    options={exchange.targetsFor(match, project)}
                    onChange={(value) => map(match, value)}
                  />
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
    </Section>
  );
}
