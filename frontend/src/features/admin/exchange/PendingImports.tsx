import { Alert, Button, Group, Paper, Stack, Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { isUnfinished } from "@/shared/jobs/api";
import { JobProgress } from "@/shared/jobs/JobProgress";

import { usePendingImports } from "./api";
import { someOf } from "./wording";

interface Props {
  onPreview: (draft: Schemas["DraftImport"]) => void;
}

/** Large imports that are being applied or undone, and those that could not be applied. */
export function PendingImports({ onPreview }: Props) {
  return usePendingImports().data?.map((each) =>
    isUnfinished(each.job) ? (
      <Paper key={each.id} withBorder p="sm" component="section" aria-label="Import under way">
        <Stack gap="xs">
          <Text fw={500} style={{ overflowWrap: "anywhere" }}>
            {someOf(each.file_names)}
          </Text>
          <ImportProgress job={each.job} />
        </Stack>
      </Paper>
    ) : (
      !each.is_undoing && (
        <Alert key={each.id} color="red" title={`Not imported: ${someOf(each.file_names)}`}>
          <Group justify="space-between" wrap="nowrap">
            {each.job.failure}
            <Button variant="default" size="xs" flex="none" onClick={() => onPreview(each)}>
              Open its preview
            </Button>
          </Group>
        </Alert>
      )
    ),
  );
}

export function ImportProgress({ job }: { job: Schemas["Job"] }) {
  return (
    <Stack gap={4}>
      <JobProgress job={job} />
      <Text size="xs" c="dimmed">
        All labels change at once, at the end. You can leave this page, and others can go on
        working.
      </Text>
    </Stack>
  );
}
