import { ActionIcon, Button, Menu, Modal, Stack, Text, TextInput } from "@mantine/core";
import { isNotEmpty, useForm } from "@mantine/form";
import { IconDots, IconEyeOff, IconPencil, IconTrash } from "@tabler/icons-react";
import { useState } from "react";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { DialogActions } from "@/shared/DialogButton";
import { useKind } from "@/shared/kinds";
import { Refusal } from "@/shared/Refusal";
import { useIsAdmin } from "@/shared/session";

import { useChangeVideo } from "./api";
import { DeleteForm } from "./DeleteForm";

interface FormProps {
  video: Schemas["Video"];
  onClose: () => void;
}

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
            <Menu.Item
              component={Link}
              to={`/projects/${video.project_id}/videos/${video.id}/mask`}
              leftSection={<IconEyeOff size={16} />}
            >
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
      <Modal opened={dialog === "edit"} onClose={close} title="Edit details">
        <EditForm video={video} onClose={close} />
      </Modal>
      <Modal opened={dialog === "delete"} onClose={close} title={`Delete “${video.name}”?`}>
        <DeleteForm video={video} onClose={close} />
      </Modal>
    </>
  );
}

function EditForm({ video, onClose }: FormProps) {
  const change = useChangeVideo(video.id);
  const form = useForm({
    initialValues: {
      name: video.name,
      patient_code: video.patient_code,
      recorded_on: video.recorded_on ?? "",
      device: video.device ?? "",
    },
    validate: { name: isNotEmpty("Enter a name."), patient_code: isNotEmpty("Enter a code.") },
  });
  const save = form.onSubmit(({ recorded_on, device, ...required }) =>
    change.mutate(
      { ...required, recorded_on: recorded_on || null, device: device.trim() || null },
      { onSuccess: onClose },
    ),
  );
  return (
    <form onSubmit={save}>
      <Stack>
        <TextInput label="Name" data-autofocus {...form.getInputProps("name")} />
        <TextInput label="Patient code" {...form.getInputProps("patient_code")} />
        {useKind().videos.hasDateAndDevice && (
          <>
            <TextInput label="Date" type="date" {...form.getInputProps("recorded_on")} />
            <TextInput label="Device" {...form.getInputProps("device")} />
          </>
        )}
        {video.source_names.length > 1 && (
          <Text size="sm" c="dimmed">
            Joined from {video.source_names.join(", then ")}.
          </Text>
        )}
        <Refusal error={change.error} />
        <DialogActions onCancel={onClose}>
          <Button type="submit" loading={change.isPending}>
            Save
          </Button>
        </DialogActions>
      </Stack>
    </form>
  );
}
