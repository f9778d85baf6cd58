import { Button, Group } from "@mantine/core";
import type { Schemas } from "@/api/client";
import { useUser } from "@/shared/session";
import { AssigneeSelect } from "@/shared/videos/AssigneeSelect";
import { useAssign } from "./api";

/** An admin assigns any study; a physician takes a free one, or gives up their own. */
export function Assignee({ video, isSigned }: { video: Schemas["Video"]; isSigned: boolean }) {
  const user = useUser();

  const assign = useAssign(video.id);
  const { assignee } = video;
  if (user.role === "admin") {
    return (
      <AssigneeSelect
        video={video}
        among="physician"
        disabled={assign.isPending}
        onAssign={assign.mutate}
      />
    );
  }
  const isMine = assignee?.id === user.id;
  const name = isMine ? "You" : assignee?.name;
  if (isSigned || user.role !== "physician" || (assignee && !isMine)) return name ?? "Nobody";
  const action = isMine ? "Give up" : "Take";
  return (
    <Group gap="xs" wrap="nowrap">
      {name}
      <Button
        aria-label={`${action} ${video.name}`}
        size="compact-xs"
        variant="default"
        loading={assign.isPending}
        onClick={() => assign.mutate(isMine ? null : user.id)}
      >
        {action}
      </Button>
    </Group>
  );
}
