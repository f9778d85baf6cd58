import { Button, Group, Kbd, Paper, Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useCallback, useState } from "react";

import type { Schemas } from "@/api/client";
import { plural } from "@/shared/format";
import { NoWorkerWarning } from "@/shared/jobs/NoWorkerWarning";
import { KeyHelp, type KeyList } from "@/shared/keys/KeyHelp";
import { useKeys } from "@/shared/keys/useKeys";
import { useNouns } from "@/shared/kinds";
import { Pager } from "@/shared/paging/Pager";
import { usePage } from "@/shared/paging/usePage";
import { EmptyState } from "@/shared/ui/EmptyState";
import { Loaded } from "@/shared/ui/Loaded";
import { Page } from "@/shared/ui/Page";
import { ListLink } from "@/shared/videos/ListLink";
import { useHeldVideos } from "@/shared/videos/release";

import { type Check, useRelease } from "./api";
import { HeldVideo } from "./HeldVideo";
import classes from "./release.module.css";

const SHEETS_ON_A_PAGE = 20;

const KEYS: KeyList = {
  Pictures: [
    ["← →", "Previous, next"],
    ["Space", "Blank it, or show it"],
    ["E", "Edit its mask"],
  ],
  Releasing: [["R", "Release all that are ticked"]],
};

export function ReleasePage() {
  const { videos: nouns } = useNouns();
  const page = usePage(null, SHEETS_ON_A_PAGE);
  return (
    <Page
      title="Check and release"
      description={`Members see these ${nouns} only once they are released. Look for faces and names, and click a picture to blank it or to show it.`}
    >
      <Loaded query={useHeldVideos(page.query)}>
        {({ rows, total }) =>
          total ? (
            <>
              <Pager page={page} total={total} of={nouns} />
              <Sheets videos={rows} />
            </>
          ) : (
            <EmptyState title="Nothing waits for you to release it" action={<ListLink />}>
              New {nouns} come here once they are decoded.
            </EmptyState>
          )
        }
      </Loaded>
    </Page>
  );
}

function Sheets({ videos }: { videos: Schemas["Video"][] }) {
  const { video: noun, videos: nouns } = useNouns();
  const [checks, setChecks] = useState<Record<number, Check | undefined>>({});
  const onCheck = useCallback(
    (videoId: number, check?: Check) => setChecks((all) => ({ ...all, [videoId]: check })),
    [],
  );
  const checked = videos.flatMap(({ id }) => checks[id] ?? []);
  const counted = plural(checked.length, noun, nouns);
  const releasing = useRelease();

  function release() {
    if (!checked.length || releasing.isPending) return;
    releasing.mutateAsync(checked).then(
      () => notifications.show({ message: `Released ${counted}.` }),
      () => undefined,
    );
  }
  useKeys({ r: release, e: editFocused });
  useKeys({ arrowleft: () => moveFocus(-1), arrowright: () => moveFocus(1) }, { repeats: true });

  const screening = videos.filter((video) => video.state === "processing");
  return (
    <>
      <NoWorkerWarning kinds={screening.map((video) => video.job.kind)} />
      {/* A change made now would come too late. */}
      <div className={classes.sheets} inert={releasing.isPending}>
        {videos.map((video) => (
          <HeldVideo key={video.id} video={video} onCheck={onCheck} />
        ))}
      </div>
      <Paper withBorder p="xs" className={classes.bar}>
        <Group gap="sm" wrap="nowrap">
          {/* On the left, since notifications cover the right. */}
          <Button
            disabled={!checked.length}
            loading={releasing.isPending}
            leftSection={<Kbd size="xs">R</Kbd>}
            onClick={release}
          >
            Release {checked.length > 0 && counted}
          </Button>
          <Text size="sm" c="dimmed" flex={1}>
            Each is ticked once you have scrolled past all its pictures.
          </Text>
          <KeyHelp list={KEYS} />
        </Group>
      </Paper>
    </>
  );
}

function moveFocus(step: number) {
  const all = [...document.querySelectorAll<HTMLElement>("[data-flips]")];
  const place = all.findIndex((each) => each === document.activeElement);
  const firstInView = () => all.find((each) => each.getBoundingClientRect().top > 0);
  (place < 0 ? firstInView() : all[place + step])?.focus();
}

function editFocused() {
  const sheet = document.activeElement?.closest("[data-sheet]") ?? document;
  sheet.querySelector<HTMLElement>("[data-edits]")?.click();
}
