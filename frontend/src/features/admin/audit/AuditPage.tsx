import { Button, Center } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconDownload } from "@tabler/icons-react";
import { useState } from "react";

import { EmptyState } from "@/shared/ui/EmptyState";
import { Loaded } from "@/shared/ui/Loaded";
import { Page } from "@/shared/ui/Page";
import { Refusal } from "@/shared/ui/Refusal";

import { csvUrl, useEntries } from "./api";
import { EntryTable } from "./EntryTable";
import { FilterFields } from "./FilterFields";
import type { Filters } from "./search";

export function AuditPage() {
  // Not in the address, where the browser's history would keep a patient's code.
  const [filters, setFilters] = useState<Filters>({});
  const change = (changes: Filters) => setFilters({ ...filters, ...changes });
  const [settledText] = useDebouncedValue(filters.text, 300);
  const entries = useEntries({ ...filters, text: settledText });
  const clear = Object.values(filters).some(Boolean) && (
    <Button variant="default" onClick={() => setFilters({})}>
      Clear the search
    </Button>
  );
  return (
    <Page
      title="Audit log"
      description="Who viewed, changed, exported or signed what. A view is listed once in ten minutes."
      actions={
        <>
          {clear}
          <Button
            component="a"
            href={csvUrl(filters)}
            download
            variant="default"
            leftSection={<IconDownload size={16} />}
          >
            Export as CSV
          </Button>
        </>
      }
    >
      <FilterFields filters={filters} onChange={change} />
      <Loaded query={entries}>
        {({ pages }) =>
          pages[0]?.entries.length ? (
            <>
              <EntryTable entries={pages.flatMap((page) => page.entries)} onNarrow={change} />
              <Refusal error={entries.error} />
              {entries.hasNextPage && (
                <Center>
                  <Button
                    variant="default"
                    loading={entries.isFetchingNextPage}
                    onClick={() => void entries.fetchNextPage()}
                  >
                    Show older entries
                  </Button>
                </Center>
              )}
            </>
          ) : (
            <EmptyState title="No entry matches">
              Try fewer words or a longer time. An erased video has no name here: look for its
              number, or choose the action “Erased a video”.
            </EmptyState>
          )
        }
      </Loaded>
    </Page>
  );
}
