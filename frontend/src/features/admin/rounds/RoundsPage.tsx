import { Anchor, Badge, Table, Text } from "@mantine/core";
import { Fragment, Suspense } from "react";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { EmptyState } from "@/shared/ui/EmptyState";
import { moment } from "@/shared/format";
import { isUnfinished } from "@/shared/jobs/api";
import { JobProgress } from "@/shared/jobs/JobProgress";
import { NoWorkerWarning } from "@/shared/jobs/NoWorkerWarning";
import { useKind } from "@/shared/kinds";
import { Loaded, Loading } from "@/shared/ui/Loaded";
import { Name } from "@/shared/ui/Name";
import { Page } from "@/shared/ui/Page";
import { useRoundsScope } from "@/shared/rounds/scope";
import { isImported, isWorse, verdictOn } from "@/shared/rounds/verdict";
import { TableHead } from "@/shared/ui/TableHead";

import { useRounds } from "./api";
import { ImportModel } from "./bundles/ImportModel";
import { StartRound } from "./StartRound";

type Round = Schemas["Round"];

export function RoundsPage() {
  const { Scope = Fragment } = useKind().rounds;
  return (
    <Scope>
      <Rounds />
    </Scope>
  );
}

function Rounds() {
  const query = useRounds();
  const { Progress, Actions } = useRoundsScope().rounds;
  return (
    <Page
      title="Rounds"
      actions={
        <>
          {Actions && <Actions />}
          <ImportModel />
        </>
      }
    >
      <NoWorkerWarning kinds={["round"]} />
      <Loaded query={query}>
        {(rounds) => (
          <>
            <StartRound rounds={rounds} />
            {rounds.length ? (
              <Suspense fallback={<Loading />}>
                <Progress rounds={rounds.filter(({ depth }) => !isImported(depth))} />
                <RoundsTable rounds={rounds} />
              </Suspense>
            ) : (
              <EmptyState title="No rounds yet">
                The first round makes the first model. Or import one that was made elsewhere.
              </EmptyState>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function RoundsTable({ rounds }: { rounds: Round[] }) {
  return (
    <Table>
      <TableHead
        columns={[
          "Round",
          "Started",
          "Encoder",
          "Training examples",
          { children: "Result", w: "40%" },
        ]}
      />
      <Table.Tbody>
        {rounds.map((round) => (
          <Table.Tr key={round.id}>
            <Table.Td>
              <Anchor component={Link} to={String(round.id)} inherit fw={500} py="xs">
                Round {round.number}
              </Anchor>
              {round.model?.active && <Badge ml="xs">Active</Badge>}
            </Table.Td>
            <Table.Td>
              <Name maw={280}>{`${moment(round.created_at)} by ${round.started_by.name}`}</Name>
            </Table.Td>
            <Table.Td>
              <Name maw={180}>
                {round.depth === "predictions"
                  ? "Imported predictions"
                  : (round.model?.encoder?.label ?? "–")}
              </Name>
            </Table.Td>
            <Table.Td>
              {round.model?.encoder ? round.model.examples.toLocaleString("en") : "–"}
            </Table.Td>
            <Table.Td>
              <Result round={round} />
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

function Result({ round: { job, model } }: { round: Round }) {
  const { summaryOf, terms } = useRoundsScope().rounds;
  if (isUnfinished(job)) return <JobProgress job={job} />;
  if (job.failure)
    return (
      <Text inherit c="red.4" style={{ overflowWrap: "anywhere" }}>
        Failed: {job.failure}
      </Text>
    );
  if (!model) return job.state === "done" ? "Model deleted with a video" : "Cancelled";
  if (model.origin) return "Imported";
  if (!model.metrics) return "Not measured";
  return (
    <>
      {summaryOf(model)}
      {model.comparison && (
        <Text size="xs" c={isWorse(model) ? "yellow.4" : "dimmed"}>
          {verdictOn(model, terms).headline}
        </Text>
      )}
    </>
  );
}
