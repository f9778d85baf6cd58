import { ActionIcon, Menu, Modal } from "@mantine/core";
import { IconDots, IconEyeOff, IconPencil, IconTrash } from "@tabler/icons-react";
import { useState } from "react";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { useIsAdmin } from "@/shared/session";

import { DeleteForm } from "./DeleteForm";
import { DetailsForm } from "./DetailsForm";
import { maskPath } from "./release";

export function VideoMenu({ video }: { video: Schemas["Video"] }) {
  const [dialog, setDialog] = useState<"edit" | "delete" | null>(null);
  const close = () => setDialog(null);
  if (!useIsAdmin()) return null;
  return (
    <>
      <Menu position="bottom-end" returnFocus={false}>
        <Menu.Target>
          <ActionIcon variant="subtle" color="gray" aria-label={`Actions for ${video.name}`}>
            <IconDots size={18} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item leftSection={<IconPencil size={16} />} onClick={() => setDialog("edit")}>
            Edit details
          </Menu.Item>
          {video.frames !== null && (
            <Menu.Item component={Link} to={maskPath(video)} leftSection={<IconEyeOff size={16} />}>
              Mask and blank
            </Menu.Item>
          )}
          <Menu.Item
            color="red"
            leftSection={<IconTrash size={16} />}
            onClick={() => setDialog("delete")}
          >
            Delete
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      <Modal
        style={{ overflowWrap: "anywhere" }}
        opened={dialog === "edit"}
        onClose={close}
        title="Edit details"
      >
        <DetailsForm video={video} onClose={close} />
      </Modal>
      <Modal
        style={{ overflowWrap: "anywhere" }}
        opened={dialog === "delete"}
        onClose={close}
        title={`Delete “${video.name}”?`}
      >
        <DeleteForm video={video} onClose={close} />
      </Modal>
    </>
  );
}
