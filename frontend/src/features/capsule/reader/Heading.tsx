import { Button, Group, Text, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { studiesPath } from "@/features/capsule/paths";
import { putBack } from "@/features/capsule/review/api";
import { day } from "@/shared/format";
import { describeSaving } from "@/shared/outbox/wording";
import { useRefreshProject } from "@/shared/project";
import { notifyRefusal } from "@/shared/ui/Refusal";

import type { Reader } from "./useReader";

export function Heading({ reader: { study, work, progress } }: { reader: Reader }) {
  const { video } = study;
  const refreshProject = useRefreshProject();
  const navigate = useNavigate();

  const leave = useMutation({
    mutationFn: async () => {
      progress.report();
      progress.setStopped(true);
      await work.saveAll();
      await putBack(video.id);
      void refreshProject();
    },
    onError: (error) => {
      progress.setStopped(false);
      notifyRefusal(error);
    },
  });
  const onPutBack = () =>
    leave.mutate(undefined, { onSuccess: () => void navigate(studiesPath(video.project_id)) });

  // Progress is saved every few seconds, which is worth a word only when it fails.
  const { obstacle } = work.unsaved;
  const waiting = work.unsaved.waiting.filter(
    ({ change }) => obstacle || change.kind !== "progress",
  );
  const isReadOnly = !work.canEdit && waiting.length === 0;

  return (
    <Group wrap="nowrap" gap="sm">
      <Title
        order={1}
        size="h4"
        maw="35%"
        flex="none"
        lineClamp={2}
        style={{ overflowWrap: "anywhere" }}
      >
        Patient {video.patient_code}
      </Title>
      <Text flex="none">{video.recorded_on ? day(video.recorded_on) : "No date given"}</Text>
      <Text c="dimmed" size="sm" flex={1} truncate>
        {[video.name, video.device].filter(Boolean).join(" · ")}
      </Text>
      <Text c="dimmed" size="xs">
        Research software, not a medical device
      </Text>
      <Text component="output" size="sm" c={obstacle ? "yellow" : "dimmed"} miw={64} ta="end">
        {isReadOnly ? "Read-only" : describeSaving({ ...work.unsaved, waiting })}
      </Text>
      {(work.canEdit || leave.isPending) && (
        <Button
          size="xs"
          variant="default"
          flex="none"
          loading={leave.isPending}
          onClick={onPutBack}
        >
          Put back
        </Button>
      )}
      <Button size="xs" flex="none" onClick={() => void navigate("report")}>
        Report
      </Button>
    </Group>
  );
}
