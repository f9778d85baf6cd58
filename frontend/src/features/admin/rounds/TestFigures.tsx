import { Button, Group, Stack, Text } from "@mantine/core";
import { Suspense } from "react";

import type { Schemas } from "@/api/client";
import { moment } from "@/shared/format";
import { isUnfinished } from "@/shared/jobs/api";
import { JobProgress } from "@/shared/jobs/JobProgress";
import { NoWorkerWarning } from "@/shared/jobs/NoWorkerWarning";
import { useNouns } from "@/shared/kinds";
import { Figures } from "@/shared/rounds/Figures";
import { inLine } from "@/shared/rounds/measures";
import { useRoundsScope } from "@/shared/rounds/scope";
import { useIsAdmin } from "@/shared/session";
import { Loading } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Page";
import { Refusal } from "@/shared/ui/Refusal";
import { useFirstVideos, useVideoNames } from "@/shared/videos/search";

import { useMeasurements, useMeasureModel } from "./api";

type Measurement = Schemas["Measurement"];

const askedFor = ({ created_at, asked_by }: Measurement) =>
  `Asked for ${moment(created_at)} by ${asked_by.name}`;

/** Shown only in a project that has set videos aside for testing. */
export function TestFigures({ model }: { model: Schemas["Model"] }) {
  const { videos } = useNouns();
  const { measuresOf, Breakdown } = useRoundsScope().rounds;
  const isAdmin = useIsAdmin();
  const query = useMeasurements(model.id);
  const measure = useMeasureModel(model.id);
  const hasTestVideos = useFirstVideos({ split: "test" }, 1).data?.total;
  const measurements = (query.data ?? []).map((each) => ({ ...each, encoder: model.encoder }));
  if (!hasTestVideos && !measurements.length) return null;
  const job = measurements[0]?.job;
  const isBusy = job && isUnfinished(job);
  const [latest, ...earlier] = measurements.filter(({ metrics }) => metrics);
  return (
    <Section
      title="Test set"
      description={`No round sees the test ${videos}. An admin measures on them once a model is chosen: choosing by their figures would flatter it. Every request is recorded.`}
    >
      <Refusal error={query.error ?? measure.error} />
      {job?.failure && (
        <Text size="sm" c="red.4" role="alert">
          {job.failure}
        </Text>
      )}
      {job?.state === "cancelled" && (
        <Text size="sm" c="yellow.4">
          The last measurement was cancelled, by an admin or by a new mask.
        </Text>
      )}
      {latest && (
        <>
          <Figures measures={measuresOf(latest)} />
          <Basis measurement={latest} isImported={!!model.origin} />
          <Suspense fallback={<Loading />}>
            {Breakdown && <Breakdown metrics={latest.metrics} />}
          </Suspense>
        </>
      )}
      {earlier.map((each) => (
        <Text key={each.id} size="sm" c="dimmed">
          {askedFor(each)}: {inLine(measuresOf(each))}
        </Text>
      ))}
      {isBusy && (
        <Stack>
          <NoWorkerWarning kinds={["measure"]} />
          <JobProgress job={job} />
        </Stack>
      )}
      {isAdmin && !isBusy && (
        <Group>
          <Button variant="default" loading={measure.isPending} onClick={() => measure.mutate()}>
            {latest ? "Measure again" : `Measure on the test ${videos}`}
          </Button>
        </Group>
      )}
    </Section>
  );
}

function Basis({ measurement, isImported }: { measurement: Measurement; isImported: boolean }) {
  const measured = useVideoNames(measurement.video_ids);
  const learned = useVideoNames(measurement.learned_video_ids);
  return (
    <Text size="sm">
      {askedFor(measurement)}, on {measured}.
      {learned && ` Left out, as the model was trained or validated on the patient: ${learned}.`}
      {isImported && " Which patients an imported model has learned is not known here."}
    </Text>
  );
}
