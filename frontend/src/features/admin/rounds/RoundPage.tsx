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
import { ImportedModel } from "./bundles/ImportedModel";
import { EncodersCompared } from "./EncodersCompared";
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
  const [begun, noun] = round.depth === "imported" ? ["Imported", "import"] : ["Started", "round"];
  const facts = [
    `${begun} ${moment(round.created_at)} by ${round.started_by.name}`,
    model?.encoder.label,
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
        <Alert color="red" title={`This ${noun} failed`}>
          {job.failure}
        </Alert>
      )}
      {job.state === "cancelled" && (
        <Alert color="gray" title={`This ${noun} was cancelled`}>
          It changed nothing.
        </Alert>
      )}
      {model?.origin && <ImportedModel model={model} origin={model.origin} />}
      {model && !model.origin && (
        <Suspense fallback={<Loading />}>
          <ErasedNotice model={model} />
          <LeftOutNotice model={model} />
          <EncodersCompared model={model} />
          <Results round={round} model={model} />
          <Provenance round={round} model={model} />
        </Suspense>
      )}
    </Page>
  );
}
