import { Alert, Paper } from "@mantine/core";
import { Suspense } from "react";
import { useParams } from "react-router";

import type { Schemas } from "@/api/client";
import { moment } from "@/shared/format";
import { isUnfinished } from "@/shared/jobs/api";
import { JobProgress } from "@/shared/jobs/JobProgress";
import { NoWorkerWarning } from "@/shared/jobs/NoWorkerWarning";
import { useKind } from "@/shared/kinds";
import { useProject } from "@/shared/project";
import { useRoundsScope } from "@/shared/rounds/scope";
import { isImported } from "@/shared/rounds/verdict";
import { Loaded, Loading } from "@/shared/ui/Loaded";
import { Page } from "@/shared/ui/Page";

import { useRound } from "./api";
import { ImportedModel } from "./bundles/ImportedModel";
import { ImportedPredictions } from "./bundles/ImportedPredictions";
import { EncodersCompared } from "./EncodersCompared";
import { ErasedNotice } from "./ErasedNotice";
import { LeftOutNotice } from "./LeftOutNotice";
import { ModelActions } from "./ModelActions";
import { Provenance } from "./Provenance";
import { TestFigures } from "./TestFigures";

export function RoundPage() {
  const query = useRound(Number(useParams().roundId));
  const { Scope } = useKind().rounds;
  return (
    <Loaded query={query}>
      {(round) =>
        Scope ? (
          <Scope trackId={round.track_id}>
            <Round round={round} />
          </Scope>
        ) : (
          <Round round={round} />
        )
      }
    </Loaded>
  );
}

function Round({ round }: { round: Schemas["Round"] }) {
  const { job, model } = round;
  const { rounds, track } = useRoundsScope();
  const { outcomeOf, Results } = rounds;
  const [begun, noun] = isImported(round.depth) ? ["Imported", "import"] : ["Started", "round"];
  const facts = [
    useProject().tracks.length > 1 && track?.name,
    `${begun} ${moment(round.created_at)} by ${round.started_by.name}`,
    model?.encoder?.label,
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
      {job.state === "done" && !model && (
        <Alert color="gray" title="Its model has been deleted">
          It had learned from a video that was erased. The audit log says by whom.
        </Alert>
      )}
      {model?.origin && <ImportedModel model={model} origin={model.origin} />}
      {model && !model.origin && (
        <Suspense fallback={<Loading />}>
          {model.encoder ? <ErasedNotice model={model} /> : <ImportedPredictions model={model} />}
          <LeftOutNotice model={model} />
          <EncodersCompared model={model} />
          <Results round={round} model={model} />
          {model.encoder && <Provenance round={round} model={model} />}
        </Suspense>
      )}
      {model && <TestFigures model={model} />}
    </Page>
  );
}
