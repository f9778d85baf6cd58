import { Anchor, Badge, Code, Table, Text } from "@mantine/core";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { moment, percent, roughly, timeLeft } from "@/shared/format";
import { Section } from "@/shared/ui/Page";
import { TableHead } from "@/shared/ui/TableHead";

import { JOB_NAMES, QUEUE_WORK } from "./wording";

export function Workers({ workers }: { workers: Schemas["WorkerStatus"][] }) {
  if (workers.length === 0) {
    return (
      <Section title="Workers">
        <Text size="sm" c="dimmed">
          None is running. <Code>endoloop worker</Code> starts one for each queue.
        </Text>
      </Section>
    );
  }
  return (
    <Section title="Workers">
      <Table>
        <TableHead columns={["Host", "Queue", "Device", "Job", "Last seen", "State"]} />
        <Table.Tbody>
          {workers.map((worker) => (
            <Table.Tr key={worker.name}>
              <Table.Td fw={500} title={worker.name} style={{ overflowWrap: "anywhere" }}>
                {worker.host}
              </Table.Td>
              <Table.Td>{worker.queue}</Table.Td>
              <Table.Td>{worker.device}</Table.Td>
              <Table.Td w="32%">
                {worker.job ? <RunningJob job={worker.job} /> : worker.is_online ? "Idle" : "–"}
              </Table.Td>
              <Table.Td>{worker.is_online ? "Just now" : moment(worker.seen_at)}</Table.Td>
              <Table.Td w={100}>
                {worker.is_online ? <Badge>Online</Badge> : <Badge color="yellow">Silent</Badge>}
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Section>
  );
}

export function Queues({ queues }: { queues: Schemas["QueueStatus"][] }) {
  const columns = ["Queue", "Workers", "Waiting", "Running", "Longest wait", "Failed in 7 days"];
  return (
    <Section title="Queues">
      <Table>
        <TableHead columns={columns} />
        <Table.Tbody>
          {queues.map((queue) => (
            <Table.Tr key={queue.name}>
              <Table.Td fw={500}>
                {queue.name}{" "}
                <Text span inherit fw={400} c="dimmed">
                  · {QUEUE_WORK[queue.name]}
                </Text>
              </Table.Td>
              <Table.Td>{queue.workers}</Table.Td>
              <Table.Td>{queue.waiting}</Table.Td>
              <Table.Td>{queue.running}</Table.Td>
              <Table.Td>
                {queue.oldest_wait_s === null ? "–" : roughly(queue.oldest_wait_s)}
              </Table.Td>
              <Table.Td>{queue.recent_failures}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Section>
  );
}

export function Failures({ failures }: { failures: Schemas["ProjectJob"][] }) {
  if (failures.length === 0) return null;
  return (
    <Section title="Latest failures" description="The log names each job by its number.">
      <Table>
        <TableHead columns={["When", "Number", "Job", "Reason"]} />
        <Table.Tbody>
          {failures.map((job) => (
            <Table.Tr key={job.id}>
              <Table.Td>{job.finished_at && moment(job.finished_at)}</Table.Td>
              <Table.Td>{job.id}</Table.Td>
              <Table.Td>
                <JobName job={job} />
              </Table.Td>
              <Table.Td w="45%" style={{ overflowWrap: "anywhere" }}>
                {job.failure}
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Section>
  );
}

function RunningJob({ job }: { job: Schemas["ProjectJob"] }) {
  return (
    <>
      <JobName job={job} />
      <Text size="xs" c="dimmed">
        {job.stage ?? "Starting"} · {percent(job.progress)}
        {job.seconds_left !== null && ` · ${timeLeft(job.seconds_left)}`}
      </Text>
    </>
  );
}

function JobName({ job }: { job: Schemas["ProjectJob"] }) {
  const page = job.kind === "round" ? "/rounds" : "";
  return (
    <>
      {JOB_NAMES[job.kind]} in{" "}
      <Anchor
        component={Link}
        to={`/projects/${job.project_id}${page}`}
        inherit
        underline="always"
        style={{ overflowWrap: "anywhere" }}
      >
        {job.project_name}
      </Anchor>
    </>
  );
}
