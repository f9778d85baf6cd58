import { Alert, Paper } from "@mantine/core";
import { useParams } from "react-router";

import type { Schemas } from "@/api/client";
import { moment, plural } from "@/shared/format";
import { isUnfinished } from "@/shared/jobs/api";
import { JobProgress } from "@/shared/jobs/JobProgress";
import { NoWorkerWarning } from "@/shared/jobs/NoWorkerWarning";
import { Loaded } from "@/shared/Loaded";
import { Page } from "@/shared/Page";
import { useProject } from "@/shared/project";

import { useRound } from "./api";
import { CapsuleResults } from "./CapsuleResults";
import { ErasedNotice } from "./ErasedNotice";
import { ModelActions } from "./ModelActions";
import { Provenance } from "./Provenance";
import { SurgicalResults } from "./SurgicalResults";

export function RoundPage() {
  const query = useRound(Number(useParams().roundId));
  return <Loaded query={query}>{(round) => <Round round={round} />}</Loaded>;
}

function Round({ round }: { round: Schemas["Round"] }) {
  const { job, model, clips_queued, studies_read } = round;
  const surgical = useProject().kind === "surgical";
  const facts = [
    `Started ${moment(round.created_at)} by ${round.started_by.name}`,
    clips_queued !== null && `${plural(clips_queued, "clip")} queued`,
    studies_read !== null && `${plural(studies_read, "study", "studies")} read`,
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
        <>
          <ErasedNotice model={model} />
          {surgical ? (
            <SurgicalResults round={round} model={model} />
          ) : (
            <CapsuleResults round={round} model={model} />
          )}
          <Provenance round={round} model={model} />
        </>
      )}
    </Page>
  );
}
