import { Button, Modal, Stack, Text } from "@mantine/core";

import { DialogActions } from "@/shared/ui/DialogButton";
import { roughly } from "@/shared/format";
import { Loaded } from "@/shared/ui/Loaded";

import { useEstimate } from "./api";

interface Props {
  epochs: number;
  onConfirm: () => void;
  onCancel: () => void;
}

export function ConfirmThorough({ epochs, onConfirm, onCancel }: Props) {
  return (
    <Modal opened onClose={onCancel} title="Start a thorough round?" size={520}>
      <Loaded query={useEstimate(epochs)}>
        {({ thorough_s }) => (
          <Stack>
            <Text fw={600}>
              {thorough_s === null
                ? "There is no estimate until a video has been encoded. Without a GPU, expect hours."
                : `It will take ${roughly(thorough_s)}, going by how fast your workers have been.`}
            </Text>
            <Text size="sm">
              The active model serves meanwhile, and labelling and reading go on. The round holds
              one worker, so with no other, new videos wait to be encoded. It can be cancelled, and
              it resumes after a restart.
            </Text>
            <DialogActions onCancel={onCancel}>
              <Button onClick={onConfirm}>Start thorough round</Button>
            </DialogActions>
          </Stack>
        )}
      </Loaded>
    </Modal>
  );
}
