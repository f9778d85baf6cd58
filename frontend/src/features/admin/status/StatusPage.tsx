import { Alert, Badge, SimpleGrid, Stack } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";

import type { Schemas } from "@/api/client";
import { Loaded } from "@/shared/ui/Loaded";
import { Page } from "@/shared/ui/Page";

import { statusQuery } from "./api";
import { Disk, Installation } from "./Installation";
import { Failures, Queues, Workers } from "./Jobs";
import { Mail } from "./Mail";
import { problemsOf } from "./problems";

export function StatusPage() {
  const query = useQuery(statusQuery);
  const isWell = query.isSuccess && problemsOf(query.data).length === 0;
  return (
    <Page
      title="Status"
      description="Refreshed every five seconds."
      actions={isWell && <Badge size="lg">Ready for work</Badge>}
    >
      <Loaded query={query}>{(status) => <Overview status={status} error={query.error} />}</Loaded>
    </Page>
  );
}

function Overview({ status, error }: { status: Schemas["Status"]; error: Error | null }) {
  const problems = error
    ? [{ title: "This page is out of date", advice: error.message }]
    : problemsOf(status);
  return (
    <Stack>
      {problems.map(({ title, advice }) => (
        <Alert key={title} color="yellow" icon={<IconAlertTriangle />} title={title}>
          {advice}
        </Alert>
      ))}
      <Workers workers={status.workers} />
      <Queues queues={status.queues} />
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Disk status={status} />
        <Installation status={status} />
      </SimpleGrid>
      <Mail />
      <Failures failures={status.failures} />
    </Stack>
  );
}
