import { Alert, Button, Group } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { notifyRefusal } from "@/shared/Refusal";
import { useUser } from "@/shared/session";
import { takeReview } from "./api";
import type { Review } from "./changes";
import { saveAll } from "./saving";
import type { Room } from "./useRoom";

/** Says why the study is read-only, or offers its newer flags. */
export function Notices({ room, onMoved }: { room: Room; onMoved: (review: Review) => void }) {
  const { study, work } = room;
  const { review, holder } = work;
  const mayRead = useUser().role !== "surgeon";
  const latestId = review.newer_reading_id ?? review.reading_id;

  const take = useMutation({
    mutationFn: async (readingId: number) => {
      await saveAll(room);
      await takeReview(study.video.id, readingId);
      return work.queue.read();
    },
    onSuccess: onMoved,
    onError: notifyRefusal,
  });
  const offer = (label: string, readingId: number) => (
    <Button
      size="compact-sm"
      color="blue"
      loading={take.isPending}
      onClick={() => take.mutate(readingId)}
    >
      {label}
    </Button>
  );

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
  if (!work.canEdit) {
    const label = holder ? "Take over the review" : "Start the review";
    return (
      <Notice action={mayRead && offer(label, review.reading_id)}>
        {holder && `This study is with ${holder.name}. `}You are only looking: nothing is recorded.
      </Notice>
    );
  }
  return (
    latestId !== study.reading.id && (
      <Notice action={offer("Use the newer flags", latestId)}>
        This study has been analysed again. Your findings and verdicts are kept if you switch.
      </Notice>
    )
  );
}

function Notice({ action, children }: { action: ReactNode; children: ReactNode }) {
  return (
    <Alert color="blue" py={4} flex="none">
      <Group justify="space-between" wrap="nowrap">
        <span>{children}</span>
        {action}
      </Group>
    </Alert>
  );
}
