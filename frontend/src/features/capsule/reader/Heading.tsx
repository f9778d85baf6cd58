import { Button, Group, Text, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { describeSaving } from "@/shared/delivery";
import { day } from "@/shared/format";
import { useProject, useRefreshProject } from "@/shared/project";
import { notifyRefusal } from "@/shared/Refusal";
import { listPath, reportPath } from "@/shared/videos/paths";
import { putBack } from "./api";
import { saveAll } from "./saving";
import type { Room } from "./useRoom";

export function Heading({ room }: { room: Room }) {
  const { study, work, looking } = room;
  const { video } = study;
  const home = listPath(useProject());
  const refreshProject = useRefreshProject();
  const navigate = useNavigate();

  const leave = useMutation({
    mutationFn: async (destination: "report" | "worklist") => {
      const saving = saveAll(room);
      looking.setStopped(true);
      await saving;
      if (destination === "worklist") await putBack(video.id);
      void refreshProject();
      return destination === "report" ? reportPath(video) : home;
    },
    onError: (error) => {
      looking.setStopped(false);
      notifyRefusal(error);
    },
  });
  const leaveFor = (destination: "report" | "worklist") => ({
    loading: leave.isPending && leave.variables === destination,
    onClick: () => leave.mutate(destination, { onSuccess: (path) => void navigate(path) }),
  });
  // Progress is saved every few seconds, which is worth a word only when it fails.
  const unsaved = work.unsaved.filter((change) => work.obstacle || change.kind !== "looking");

  return (
    <Group wrap="nowrap" gap="sm">
      <Title order={1} size="h4" maw="35%" flex="none" lineClamp={2}>
        Patient {video.patient_code}
      </Title>
      <Text flex="none">{video.recorded_on ? day(video.recorded_on) : "No date given"}</Text>
      <Text c="dimmed" size="sm" flex={1} truncate>
        {[video.name, video.device].filter(Boolean).join(" · ")}
      </Text>
      <Text c="dimmed" size="xs">
        Research software, not a medical device
      </Text>
      <Text component="output" size="sm" c={work.obstacle ? "yellow" : "dimmed"} miw={64} ta="end">
        {work.canEdit || unsaved.length > 0 ? describeSaving({ ...work, unsaved }) : "Read-only"}
      </Text>
      {work.canEdit && (
        <Button size="xs" variant="default" flex="none" {...leaveFor("worklist")}>
          Put back
        </Button>
      )}
      <Button size="xs" flex="none" {...leaveFor("report")}>
        Report
      </Button>
    </Group>
  );
}
