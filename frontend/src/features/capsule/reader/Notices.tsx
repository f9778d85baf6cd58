import { Alert, Button, Group, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";

import { moveReview } from "@/features/capsule/review/api";
import type { Review } from "@/features/capsule/review/changes";
import { TakeOver } from "@/features/capsule/review/TakeOver";
import { plural } from "@/shared/format";
import { notifyRefusal } from "@/shared/ui/Refusal";

import type { Study } from "./study";
import type { Reader } from "./useReader";

interface Props {
  reader: Reader;
  onMoved: (review: Review) => void;
}

export function Notices(props: Props) {
  return (
    <>
      <ReadOnly reader={props.reader} />
      <NewerFlags {...props} />
    </>
  );
}

function ReadOnly({ reader: { study, work } }: Pick<Props, "reader">) {
  const { review, canEdit } = work;
  const { holder } = review;
  const [couldEdit, setCouldEdit] = useState(canEdit);
  if (canEdit && !couldEdit) setCouldEdit(true);

  if (review.state === "signed") {
    const link = (
      <Button size="compact-sm" color="blue" component={Link} to="report">
        Open the signed report
      </Button>
    );
    return (
      <Notice action={link}>This study is signed. Amend its report to change anything.</Notice>
    );
  }
  if (!canEdit) {
    const take = <TakeOver videoId={study.video.id} holder={holder} refetch={work.refetch} />;
    return (
      <Notice action={take} color={couldEdit ? "yellow" : "blue"}>
        {(holder || couldEdit) &&
          `This study is ${couldEdit ? "now " : ""}with ${holder?.name ?? "nobody"}. `}
        You are only looking: nothing is recorded.
      </Notice>
    );
  }
  return null;
}

/** Offered, never imposed. Over first flags it stays, with its button, so that nothing shifts. */
function NewerFlags({ reader: { study, work, progress }, onMoved }: Props) {
  const { review, canEdit } = work;
  const latestId = (canEdit && review.newer_reading_id) || review.reading_id;
  const hasNewer = latestId !== study.reading.id;
  const isPartial = study.status.frames_read !== null;

  const move = useMutation({
    mutationFn: async () => {
      if (canEdit) {
        progress.report();
        await work.saveAll();
        await moveReview(study.video.id, latestId);
      }
      return (await work.refetch({ throwOnError: true })).data!;
    },
    onSuccess: onMoved,
    onError: notifyRefusal,
  });

  if (!isPartial && !(canEdit && hasNewer)) return null;
  const offer = (
    <Button
      size="compact-sm"
      color="blue"
      flex="none"
      disabled={!hasNewer}
      loading={move.isPending}
      onClick={() => move.mutate()}
    >
      Use the newer flags
    </Button>
  );
  return (
    <Notice action={offer} color={isPartial ? "yellow" : "blue"}>
      {isPartial ? (
        <Text inherit lineClamp={1}>
          {describeFirstFlags(study, review)}
        </Text>
      ) : (
        "This study has been analysed again. Your findings and verdicts are kept if you switch."
      )}
    </Notice>
  );
}

function describeFirstFlags({ video, frames, status }: Study, latest: Review): string {
  const share = (read: number | null) => `${Math.floor((100 * (read ?? frames)) / frames)}%`;
  const shown = `These flags cover only the first ${share(status.frames_read)} of the study.`;
  if (latest.frames_read === null) {
    return `${shown} The model has now read all of it, with ${plural(latest.flagged, "flag")}.`;
  }
  if (video.state === "failed") return `${shown} The model has stopped: ask an admin to retry.`;
  if (latest.frames_read === status.frames_read) return `${shown} The model is reading on.`;
  return `${shown} The model has reached ${share(latest.frames_read)}, with ${plural(latest.flagged, "flag")}.`;
}

export function Notice(props: { action: ReactNode; color?: string; children: ReactNode }) {
  return (
    <Alert color={props.color ?? "blue"} py={4} flex="none">
      <Group justify="space-between" wrap="nowrap">
        <div style={{ overflowWrap: "anywhere" }}>{props.children}</div>
        {props.action}
      </Group>
    </Alert>
  );
}
