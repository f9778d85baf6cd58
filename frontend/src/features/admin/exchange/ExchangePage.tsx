import { Alert, Group } from "@mantine/core";
import { useState } from "react";

import type { Schemas } from "@/api/client";
import { useNouns } from "@/shared/kinds";
import { useIsAdmin } from "@/shared/session";
import { Page } from "@/shared/ui/Page";
import { useVideoCounts } from "@/shared/videos/search";
import { ListLink } from "@/shared/videos/ListLink";

import { useDraftImport } from "./api";
import { ExportForm } from "./ExportForm";
import { FilePicker } from "./FilePicker";
import { ImportHistory } from "./ImportHistory";
import { ImportPreview } from "./ImportPreview";
import { SavedMappings } from "./mapping/SavedMappings";
import { PendingImports } from "./PendingImports";

export function ExchangePage() {
  if (useIsAdmin()) return <ImportAndExport />;
  return (
    <Page title="Export" narrow>
      <ExportForm />
    </Page>
  );
}

function ImportAndExport() {
  const drafting = useDraftImport();
  const hasNoVideos = useVideoCounts().data?.total === 0;
  const nouns = useNouns();
  const [reopened, setReopened] = useState<Schemas["DraftImport"]>();
  if (drafting.data) return <ImportPreview draft={drafting.data} onClose={drafting.reset} />;
  if (reopened) return <ImportPreview draft={reopened} onClose={() => setReopened(undefined)} />;
  return (
    <Page title="Import and export" narrow>
      {hasNoVideos && (
        <Alert color="blue" role="status">
          <Group justify="space-between">
            Labels belong to {nouns.videos}, so add those first.
            <ListLink />
          </Group>
        </Alert>
      )}
      <PendingImports onPreview={setReopened} />
      <FilePicker drafting={drafting} />
      <ImportHistory />
      <SavedMappings />
      <ExportForm />
    </Page>
  );
}
