import { Alert, Button, Group } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";

import { moveReview } from "@/features/capsule/review/api";
import type { Review } from "@/features/capsule/review/changes";
import { TakeOver } from "@/features/capsule/review/TakeOver";
import { notifyRefusal } from "@/shared/ui/Refusal";

import type { Reader } from "./useReader";

interface Props {
  reader: Reader;
  onMoved: (review: Review) => void;
}

/** Says why the study is read-only, or offers its newer flags. */
export function Notices({ reader: { study, work, progress }, onMoved }: Props) {
  const { review, canEdit } = work;
  const { holder } = review;
  const [couldEdit, setCouldEdit] = useState(canEdit);
  if (canEdit && !couldEdit) setCouldEdit(true);
  const latestId = review.newer_reading_id ?? review.reading_id;

  const move = useMutation({
    mutationFn: async () => {
      progress.report();
      await work.saveAll();
      await moveReview(study.video.id, latestId);
      return (await work.refetch({ throwOnError: true })).data!;
    },
    onSuccess: onMoved,
    onError: notifyRefusal,
  });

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
  const offer = (
    <Button size="compact-sm" color="blue" loading={move.isPending} onClick={() => move.mutate()}>
      Use the newer flags
    </Button>
  );
  return (
    latestId !== study.reading.id && (
      <Notice action={offer}>
        This study has been analysed again. Your findings and verdicts are kept if you switch.
      </Notice>
    )
  );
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
