import { Button, Checkbox, Group, SegmentedControl, Table } from "@mantine/core";
import type { Schemas } from "@/api/client";
import { WaitingOpinions } from "@/features/capsule/opinions/WaitingOpinions";
import { EmptyState } from "@/shared/ui/EmptyState";
import { NoWorkerWarning } from "@/shared/jobs/NoWorkerWarning";
import { Loaded } from "@/shared/ui/Loaded";
import { Pager } from "@/shared/paging/Pager";
import { PAGE_SIZE } from "@/shared/paging/usePage";
import { useIsAdmin } from "@/shared/session";
import { TableHead } from "@/shared/ui/TableHead";
import { SearchField, SplitAndOrder, useListFilters } from "@/shared/videos/ListFilters";
import { useWorklist } from "./api";
import { type Entry, STATES } from "./entries";
import { StudyRow } from "./StudyRow";

const COLUMNS = [
  "Patient",
  { children: "Study", visibleFrom: "md" },
  "State",
  "Flags",
  "Lesions",
  "Displayed",
  "Assigned to",
];
const UNFILTERED: Schemas["WorklistQuery"] = { order: "oldest" };

export function Worklist({ counts }: { counts: Schemas["VideoCounts"] }) {
  const { filters, change, typed, type, search, page, clear } = useListFilters(UNFILTERED);
  const worklist = useWorklist({ ...filters, search }, page);
  const isAdmin = useIsAdmin();
  return (
    <>
      <NoWorkerWarning kinds={counts.waiting_for} />
      <WaitingOpinions />
      <Group>
        <SegmentedControl
          aria-label="State"
          data={statesWith(worklist.data?.rows.counts)}
          value={filters.state ?? "all"}
          onChange={(state) =>
            change({ state: state === "all" ? null : (state as Entry["state"]) })
          }
        />
        <Checkbox
          label="Only mine"
          checked={filters.only_mine ?? false}
          onChange={({ target }) => change({ only_mine: target.checked })}
        />
        <Group ml="auto" gap="xs">
          {(counts.total > PAGE_SIZE || filters.split) && (
            <SplitAndOrder {...filters} onChange={change} />
          )}
          <SearchField
            placeholder={
              isAdmin ? "Patient, date, physician or file" : "Patient, date or physician"
            }
            w={250}
            value={typed}
            onType={type}
          />
        </Group>
      </Group>
      <Loaded query={worklist}>
        {({ rows: { entries }, total }) => (
          <>
            {total ? (
              <Studies entries={entries} />
            ) : (
              <EmptyState
                title="No study matches"
                action={
                  <Button variant="default" onClick={clear}>
                    Show all studies
                  </Button>
                }
              />
            )}
            <Pager page={page} total={total} of="studies" />
          </>
        )}
      </Loaded>
    </>
  );
}

function statesWith(counts: Schemas["Worklist"]["counts"] | undefined) {
  const all = Object.values(counts ?? {}).reduce((sum, count) => sum + count, 0);
  const known: Record<string, number> = { ...counts, all };
  return Object.entries({ all: { label: "All" }, ...STATES }).map(([value, { label }]) => ({
    value,
    label: counts ? `${label} ${(known[value] ?? 0).toLocaleString("en")}` : label,
  }));
}

function Studies({ entries }: { entries: Entry[] }) {
  return (
    <Table stickyHeader highlightOnHover horizontalSpacing={6}>
      <TableHead columns={useIsAdmin() ? [...COLUMNS, "Used for"] : COLUMNS} hasActions />
      <Table.Tbody>
        {entries.map((entry) => (
          <StudyRow key={entry.video.id} {...entry} />
        ))}
      </Table.Tbody>
    </Table>
  );
}
