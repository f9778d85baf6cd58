import { Button, Group, Text } from "@mantine/core";

import { useUser } from "@/shared/session";
import { AssigneeSelect } from "@/shared/videos/AssigneeSelect";

import { useAssign } from "./api";
import type { Entry } from "./entries";

/** An admin assigns any study; a physician takes a free one, or gives up their own. */
export function Assignee({ video, holder, state }: Entry) {
  const user = useUser();
  const assign = useAssign(video);
  const isOpen = state !== "signed";
  if (user.role === "admin" && isOpen) {
    return (
      <AssigneeSelect
        video={{ ...video, assignee: holder }}
        among="physician"
        disabled={assign.isPending}
        onAssign={assign.mutate}
      />
    );
  }
  const isMine = holder?.id === user.id;
  if (!isOpen || user.role !== "physician" || (holder && !isMine)) {
    return (
      <Text inherit maw={150} truncate title={holder?.name}>
        {isMine ? "You" : (holder?.name ?? "Nobody")}
      </Text>
    );
  }
  const action = isMine ? "Give up" : "Take";
  return (
    <Group gap="xs" wrap="nowrap">
      {isMine && "You"}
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
