import { Button, Group, Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { EmptyState } from "@/shared/ui/EmptyState";
import { NoWorkerWarning } from "@/shared/jobs/NoWorkerWarning";
import { Loaded } from "@/shared/ui/Loaded";
import { Page } from "@/shared/ui/Page";
import { Pager } from "@/shared/paging/Pager";
import { PAGE_SIZE } from "@/shared/paging/usePage";
import { useIsAdmin, useUser } from "@/shared/session";
import { AddVideos } from "@/shared/videos/AddVideos";
import { SearchField, useListFilters } from "@/shared/videos/ListFilters";
import { useVideoCounts, useVideoPage } from "@/shared/videos/search";
import { type Filters, OperationFilters } from "./OperationFilters";
import { OperationsTable } from "./OperationsTable";
import { ToRate } from "./ToRate";
import { ValidationQueue } from "./ValidationQueue";

const SEARCHABLE_FROM = 8;
/** Of the tasks above a list that has pages, which they would otherwise push out of sight. */
const TASKS_SHOWN = 3;

export function OperationsPage() {
  const admin = useIsAdmin();
  return (
    <Page
      title="Operations"
      description="One patient in five is kept for validation, and never trained on."
      actions={admin && <AddVideos />}
    >
      <Loaded query={useVideoCounts()}>
        {(counts) =>
          counts.total ? (
            <Operations counts={counts} />
          ) : (
            <EmptyState title="No operations yet">
              {admin ? "Start with “Add operations”, above." : "Ask an admin to add some."} Once a
              video has been processed, its first clips are queued for the surgeons.
            </EmptyState>
          )
        }
      </Loaded>
    </Page>
  );
}

function Operations({ counts }: { counts: Schemas["VideoCounts"] }) {
  const { role } = useUser();
  const isLong = counts.total > PAGE_SIZE;
  const { filters, change, typed, type, search, page, clear } = useListFilters<Filters>({});
  // In a long list, what has just been added would be on the last page.
  const ordered: Filters = { order: isLong ? "newest" : "oldest", ...filters };
  const isFiltered = Boolean(filters.split || filters.state) || filters.assignee_id !== undefined;
  const tasks = isLong ? TASKS_SHOWN : PAGE_SIZE;
  return (
    <>
      <NoWorkerWarning kinds={counts.waiting_for} />
      <ToRate limit={tasks} />
      {role === "surgeon" && <ValidationQueue limit={tasks} />}
      {(counts.total >= SEARCHABLE_FROM || typed || isFiltered) && (
        <Group gap="xs">
          <SearchField
            placeholder={role === "admin" ? "Name, patient code or file" : "Name or patient code"}
            w={280}
            value={typed}
            onType={type}
          />
          {(isLong || isFiltered) && <OperationFilters {...ordered} onChange={change} />}
        </Group>
      )}
      <Loaded query={useVideoPage({ ...ordered, search }, page)}>
        {({ rows, total }) => (
          <>
            {rows.length > 0 && <OperationsTable videos={rows} />}
            {total === 0 && (
              <Group>
                <Text c="dimmed">Nothing matches{search && ` “${search}”`}.</Text>
                <Button variant="default" size="compact-sm" onClick={clear}>
                  Show all operations
                </Button>
              </Group>
            )}
            <Pager page={page} total={total} of="operations" />
          </>
        )}
      </Loaded>
    </>
  );
}
