import { Button, Group, Progress, Stack, Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { percent, timeLeft } from "@/shared/format";
import { doesResearch, useUser } from "@/shared/session";

import { useCancelJob } from "./api";

const WAITING = {
  decode: "Waiting to be decoded",
  screen: "Waiting to be screened",
  encode: "Waiting to be encoded",
  round: "Waiting to start",
  try_encoder: "Waiting to be tried",
  measure: "Waiting to be measured",
  pack: "Waiting to be packed",
  export: "Waiting to be exported",
  describe: "Waiting to be indexed",
  import_labels: "Waiting to start",
  assist: "Waiting to help with encoding",
};

const ADMINS_JOBS = [
  "decode",
  "screen",
  "encode",
  "assist",
  "try_encoder",
  "measure",
  "import_labels",
];

/** A job that is queued or running. */
export function JobProgress({ job }: { job: Schemas["Job"] }) {
  const user = useUser();
  const cancel = useCancelJob(job.id);
  const running = job.state === "running";
  const stage = running ? (job.stage ?? "Starting") : WAITING[job.kind];
  return (
    <Group gap="xs" wrap="nowrap">
      <Stack gap={3} flex={1}>
        <Text size="sm">{stage}</Text>
        <Progress size="sm" color="teal.6" aria-label={stage} value={job.progress * 100} />
        {running && (
          <Text size="xs" c="dimmed">
            {percent(job.progress)}
            {job.seconds_left !== null && ` · ${timeLeft(job.seconds_left)}`}
          </Text>
        )}
      </Stack>
      {(ADMINS_JOBS.includes(job.kind) ? user.role === "admin" : doesResearch(user)) && (
        <Button
          size="compact-xs"
          variant="default"
          loading={cancel.isPending}
          onClick={() => cancel.mutate()}
        >
          Cancel
        </Button>
      )}
    </Group>
  );
}
