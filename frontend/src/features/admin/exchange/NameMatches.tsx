import { Table } from "@mantine/core";
import type { Schemas } from "@/api/client";
import { useNouns } from "@/shared/nouns";
import { Section } from "@/shared/Page";
import { useProject } from "@/shared/project";
import { TableHead } from "@/shared/TableHead";
import type { Question } from "./api";
import { MatchSelect, MentionCell } from "./Mention";
import { capitalised } from "./wording";

type Match = Schemas["NameMatch"];

const KINDS = { lesion: "lesion", landmark: "landmark", not_assessable: "poor view" };

function optionsFor(match: Match, project: Schemas["Project"]) {
  const own = project.kind === "surgical" ? project.phases : project.finding_types;
  const options = own.map(({ id, name }) => ({ value: String(id), label: name }));
  if (project.kind === "surgical") return options;
  const kinds = Object.entries(KINDS).map(([value, kind]) => ({
    value,
    label: match.is_known ? capitalised(kind) : `A new type of ${kind}`,
  }));
  return [{ value: "normal", label: "Normal" }, ...kinds, ...options];
}

export function NameMatches({ preview: { names }, choices, choose }: Question) {
  const project = useProject();
  const known = names.filter((each) => each.is_known);
  const unknown = names.filter((each) => !each.is_known);
  const advice =
    unknown.length && project.kind === "surgical"
      ? " To keep a phase that the project lacks, first add it under Settings."
      : "";
  const map = ({ name }: Match, value: string | null) =>
    choose({ names: { ...choices.names, [name]: (Number(value) || value) as Match["target"] } });
  return (
    <Section
      title={capitalised(useNouns().names)}
      description={`The project knows ${known.length} of the ${names.length} names.${advice}`}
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
                    options={optionsFor(match, project)}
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
