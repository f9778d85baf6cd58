import { Button, Group, Paper, Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useState } from "react";

import type { Schemas } from "@/api/client";
import { plural } from "@/shared/format";
import { type ImportChoices, useNouns } from "@/shared/kinds";
import { Loaded } from "@/shared/Loaded";
import { Page } from "@/shared/Page";
import { Refusal } from "@/shared/Refusal";

import { useApplyImport, usePreview, useUndoImport } from "./api";
import { FrameRate } from "./FrameRate";
import { NameMatches } from "./NameMatches";
import { RowNotices } from "./RowNotices";
import { VideoMatches } from "./VideoMatches";
import { someOf } from "./wording";

const UNDECIDED: ImportChoices = {
  videos: {},
  names: {},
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
  const query = usePreview(draft.id, choices);
  const applying = useApplyImport(draft.id);
  const dropping = useUndoImport(draft.id);
  const nouns = useNouns();

  const choose = (changes: Partial<ImportChoices>) =>
    setChoices((made) => ({ ...made, ...changes }));
  const extent = (labels: number, videos: number) =>
    `${plural(labels, "label")} for ${plural(videos, nouns.video, nouns.videos)}`;
  const apply = () =>
    applying.mutate(choices, {
      onSuccess: ({ labels, video_names }) => {
        notifications.show({ message: `Imported ${extent(labels, video_names.length)}.` });
        onClose();
      },
    });

  const { effects = [], obstacles = [] } = query.data ?? {};
  const labels = effects.reduce((sum, effect) => sum + effect.labels, 0);
  return (
    <Page title="Preview of the import" description={someOf(draft.file_names)}>
      <Loaded query={query}>
        {(preview) => {
          const question = { preview, choices, choose };
          return (
            <>
              <VideoMatches {...question} />
              {preview.asks_fps && <FrameRate {...question} />}
              {preview.names.length > 0 && <NameMatches {...question} />}
              {preview.notices.map((notices) => (
                <RowNotices key={notices.kind} notices={notices} {...question} />
              ))}
            </>
          );
        }}
      </Loaded>
      <Paper
        withBorder
        shadow="md"
        p="sm"
        pos="sticky"
        bg="dark.6"
        bottom={0}
        style={{ zIndex: 10 }}
      >
        <Refusal error={applying.error} />
        <Group wrap="nowrap" gap="xs">
          <Text role="status" size="sm" flex={1} c={obstacles.length ? "yellow" : undefined}>
            {query.data && (obstacles[0] ?? `Ready: ${extent(labels, effects.length)}.`)}
          </Text>
          <Button
            variant="default"
            disabled={applying.isPending}
            onClick={() => dropping.mutate(undefined, { onSettled: onClose })}
          >
            Cancel
          </Button>
          <Button
            disabled={!query.isSuccess || query.isPlaceholderData || obstacles.length > 0}
            loading={applying.isPending}
            onClick={apply}
          >
            Import
          </Button>
        </Group>
      </Paper>
    </Page>
  );
}
