import { Button, Group, Paper, Stack, Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useEffect, useEffectEvent, useState } from "react";

import type { Schemas } from "@/api/client";
import { plural } from "@/shared/format";
import { type ImportChoices, useNouns } from "@/shared/kinds";
import { Loaded } from "@/shared/ui/Loaded";
import { Page } from "@/shared/ui/Page";
import { Refusal } from "@/shared/ui/Refusal";

import { useApplyImport, useDropDraft, useImportJob, useImports, usePreview } from "./api";
import { FrameRate } from "./FrameRate";
import { TableMapping } from "./mapping/TableMapping";
import { NameMatches } from "./NameMatches";
import { ImportProgress } from "./PendingImports";
import { Raters } from "./Raters";
import { RowNotices } from "./RowNotices";
import { Timeline } from "./timeline/Timeline";
import { TrackMatches } from "./TrackMatches";
import { VideoMatches } from "./VideoMatches";
import { someOf } from "./wording";

const UNDECIDED: ImportChoices = {
  mapping: {},
  mappings: {},
  videos: {},
  names: {},
  tracks: {},
  raters: "where_several",
  fps: null,
  overlaps: null,
  leave_out: [],
  keep_inferred: false,
  complete: {},
};

interface Props {
  draft: Schemas["DraftImport"];
  onClose: () => void;
}

export function ImportPreview({ draft, onClose }: Props) {
  const [choices, setChoices] = useState(UNDECIDED);
  const [drawn, setDrawn] = useState<number | "first">("first");
  const applying = useApplyImport(draft.id);
  const job = useImportJob(draft.id);
  const query = usePreview(draft.id, choices, drawn, !job && !applying.isPending);
  const dropping = useDropDraft(draft.id);
  const applied = useImports().data?.find(({ id }) => id === draft.id);
  const nouns = useNouns();

  const choose = (changes: Partial<ImportChoices>) =>
    setChoices((made) => ({ ...made, ...changes }));
  const extent = (labels: number, videos: number) =>
    `${plural(labels, "label")} for ${plural(videos, nouns.video, nouns.videos)}`;

  // The list of imports says whether it stands, whatever became of the request's reply.
  const finish = useEffectEvent(({ id, labels, video_names }: Schemas["Import"]) => {
    const message = `Imported ${extent(labels, video_names.length)}.`;
    notifications.show({ id: `import-${id}`, message });
    onClose();
  });
  useEffect(() => applied && finish(applied), [applied]);

  const { effects = [], obstacles = [] } = query.data ?? {};
  const labels = effects.reduce((sum, effect) => sum + effect.labels, 0);
  if (job) {
    return (
      <Page title="Importing" description={someOf(draft.file_names)} narrow>
        <ImportProgress job={job} />
      </Page>
    );
  }
  return (
    <Page title="Preview of the import" description={someOf(draft.file_names)}>
      <Loaded query={query}>
        {(preview) => {
          const question = { preview, choices, choose };
          return (
            <>
              {preview.tables.map((table) => (
                <TableMapping key={table.key} table={table} {...question} />
              ))}
              {preview.timeline && (
                <Timeline
                  timeline={preview.timeline}
                  videoIds={preview.videos.flatMap((x) => (x.fault ? [] : (x.video_id ?? [])))}
                  onPick={setDrawn}
                />
              )}
              {preview.asks_fps && <FrameRate {...question} />}
              {preview.videos.length > 0 && <VideoMatches {...question} />}
              {preview.raters.length > 0 && <Raters {...question} />}
              {preview.tracks.length > 0 && <TrackMatches {...question} />}
              {preview.names.length > 0 && <NameMatches {...question} />}
              {preview.notices.map((notices) => (
                <RowNotices key={notices.kind} notices={notices} {...question} />
              ))}
            </>
          );
        }}
      </Loaded>
      <Paper
        component={Stack}
        gap="xs"
        display="flex"
        withBorder
        shadow="md"
        p="sm"
        pos="sticky"
        bg="dark.6"
        bottom={0}
        style={{ zIndex: 10 }}
      >
        <Refusal error={applying.error ?? (query.isRefetchError ? query.error : null)} />
        <Group wrap="nowrap" gap="xs">
          <Text
            role="status"
            size="sm"
            flex={1}
            miw={0}
            c={obstacles.length ? "yellow" : undefined}
          >
            {query.isSuccess && (obstacles[0] ?? `Ready: ${extent(labels, effects.length)}.`)}
          </Text>
          <Button
            variant="default"
            disabled={applying.isPending}
            loading={dropping.isPending}
            onClick={() => dropping.mutate(undefined, { onSettled: onClose })}
          >
            Cancel
          </Button>
          <Button
            disabled={
              dropping.isPending ||
              !query.isSuccess ||
              query.isPlaceholderData ||
              obstacles.length > 0
            }
            loading={applying.isPending}
            onClick={() => applying.mutate(choices)}
          >
            Import
          </Button>
        </Group>
      </Paper>
    </Page>
  );
}
