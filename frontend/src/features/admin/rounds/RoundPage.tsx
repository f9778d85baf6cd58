import { Alert, Paper } from "@mantine/core";
import { Suspense } from "react";
import { useParams } from "react-router";

import type { Schemas } from "@/api/client";
import { moment } from "@/shared/format";
import { isUnfinished } from "@/shared/jobs/api";
import { JobProgress } from "@/shared/jobs/JobProgress";
import { NoWorkerWarning } from "@/shared/jobs/NoWorkerWarning";
import { useKind } from "@/shared/kinds";
import { Loaded, Loading } from "@/shared/ui/Loaded";
import { Page } from "@/shared/ui/Page";

import { useRound } from "./api";
import { ErasedNotice } from "./ErasedNotice";
import { LeftOutNotice } from "./LeftOutNotice";
import { ModelActions } from "./ModelActions";
import { Provenance } from "./Provenance";

export function RoundPage() {
  const query = useRound(Number(useParams().roundId));
  return <Loaded query={query}>{(round) => <Round round={round} />}</Loaded>;
}

function Round({ round }: { round: Schemas["Round"] }) {
  const { job, model } = round;
  const { outcomeOf, Results } = useKind().rounds;
  const facts = [
    `Started ${moment(round.created_at)} by ${round.started_by.name}`,
    outcomeOf(round),
  ];
  return (
    <Page
      title={`Round ${round.number}`}
      description={facts.filter(Boolean).join(" · ")}
      actions={model && <ModelActions model={model} />}
    >
      {isUnfinished(job) && (
        <>
          <NoWorkerWarning kinds={["round"]} />
          <Paper withBorder p="md">
            <JobProgress job={job} />
          </Paper>
        </>
      )}
      {job.state === "failed" && (
        <Alert color="red" title="This round failed">
          {job.failure}
        </Alert>
      )}
      {job.state === "cancelled" && (
        <Alert color="gray" title="This round was cancelled">
          It changed nothing.
        </Alert>
      )}
      {model && (
        <Suspense fallback={<Loading />}>
          <ErasedNotice model={model} />
          <LeftOutNotice model={model} />
          <Results round={round} model={model} />
          <Provenance round={round} model={model} />
        </Suspense>
      )}
    </Page>
  );
}
