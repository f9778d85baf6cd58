import { Button, Modal, Progress, Stack, Text } from "@mantine/core";
import { Dropzone } from "@mantine/dropzone";
import { useDisclosure } from "@mantine/hooks";
import { IconFileImport } from "@tabler/icons-react";

import { Refusal } from "@/shared/ui/Refusal";

import { usePreviewModel } from "./api";
import { ImportForm } from "./ImportForm";

export function ImportModel() {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button variant="default" leftSection={<IconFileImport size={16} />} onClick={open}>
        Import a model
      </Button>
      <Modal opened={opened} onClose={close} title="Import a model" size={760}>
        <Steps onCancel={close} />
      </Modal>
    </>
  );
}

function Steps({ onCancel }: { onCancel: () => void }) {
  const { previewing, progress, isWaiting } = usePreviewModel();
  if (previewing.data) return <ImportForm preview={previewing.data} onCancel={onCancel} />;
  if (previewing.isPending) {
    const stage = isWaiting ? "Waiting for the connection" : "Uploading";
    return (
      <Stack gap="xs" py="md">
        <Text size="sm">{stage}</Text>
        <Progress color="teal.6" aria-label={stage} value={progress * 100} />
      </Stack>
    );
  }
  return (
    <Stack>
      <Dropzone
        multiple={false}
        onDrop={([file]) => file && previewing.mutate(file)}
        inputProps={{ "aria-label": "Model file" }}
      >
        <Stack align="center" gap={4} py="sm" ta="center">
          <Text>Drop a model’s zip here, or click to choose it</Text>
          <Text size="sm" c="dimmed">
            It comes from a round’s page in any Endoloop, under Download. You see what it holds
            before anything changes.
          </Text>
        </Stack>
      </Dropzone>
      <Refusal error={previewing.error} />
    </Stack>
  );
}
