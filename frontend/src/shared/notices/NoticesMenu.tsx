import { ActionIcon, Indicator, Menu, Text } from "@mantine/core";
import { IconBell, IconPointFilled } from "@tabler/icons-react";
import { Link } from "react-router";

import { moment } from "@/shared/format";
import { notifyRefusal } from "@/shared/ui/Refusal";

import { useMarkRead, useNotices } from "./api";

/** Absent until there is something to tell. */
export function NoticesMenu() {
  const { data: notices, refetch } = useNotices();
  const { mutate } = useMarkRead();
  if (!notices?.length) return null;
  const markRead = (ids: number[]) => mutate(ids, { onError: notifyRefusal });
  const unreadIds = notices.filter((each) => !each.is_read).map((each) => each.id);
  return (
    <Menu position="bottom-end" width={380} onOpen={() => void refetch()}>
      <Indicator disabled={!unreadIds.length} size={8} offset={8} flex="none" zIndex={1} mr={-12}>
        <Menu.Target>
          <ActionIcon
            variant="subtle"
            color="gray"
            size={36}
            display="block"
            aria-label={unreadIds.length ? `Notices, ${unreadIds.length} unread` : "Notices"}
          >
            <IconBell size={20} />
          </ActionIcon>
        </Menu.Target>
      </Indicator>
      <Menu.Dropdown mah="70dvh" style={{ overflowY: "auto" }}>
        {notices.map(({ id, text, path, project_name, created_at, is_read }) => (
          <Menu.Item
            key={id}
            component={Link}
            to={path}
            onClick={() => is_read || markRead([id])}
            rightSection={
              !is_read && (
                <IconPointFilled size={16} color="var(--mantine-color-teal-5)" title="Unread" />
              )
            }
          >
            <Text size="sm" fw={is_read ? undefined : 600}>
              {text}
            </Text>
            <Text size="xs" c="dimmed" style={{ overflowWrap: "anywhere" }}>
              {project_name} · {moment(created_at)}
            </Text>
          </Menu.Item>
        ))}
        {unreadIds.length > 0 && (
          <>
            <Menu.Divider />
            <Menu.Item onClick={() => markRead(unreadIds)}>Mark all as read</Menu.Item>
          </>
        )}
      </Menu.Dropdown>
    </Menu>
  );
}
