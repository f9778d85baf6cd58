import { Alert, Button, List, Stack, Text } from "@mantine/core";
import { useEffect } from "react";

import type { Schemas } from "@/api/client";
import { DialogActions } from "@/shared/DialogButton";
import { useKind } from "@/shared/kinds";
import { Refusal } from "@/shared/Refusal";

import { useMask, useSaveMask } from "./api";

interface Props {
  video: Schemas["Video"];
  mask: Schemas["NewMask"];
  onClose: () => void;
}

/** Says what saving will set off, as things stand now. */
export function SaveForm({ video, mask, onClose }: Props) {
  const save = useSaveMask(video.id);
  const { data: saved, refetch } = useMask(video);
  useEffect(() => void refetch(), [refetch]);
  const { work, Warnings } = useKind().masking;
  return (
    <Stack>
      <List size="sm" spacing={4}>
        <List.Item>Nobody can watch “{video.name}” until its pictures are made again.</List.Item>
        <List.Item>{work} stay as they are. Blanked frames are not trained on.</List.Item>
        <List.Item>Earlier models keep what they learned, until you run a new round.</List.Item>
      </List>
      {saved?.stops_round && (
        <Alert color="yellow">
          This cancels the round that is under way. Start it again when the pictures are back.
        </Alert>
      )}
      {saved && Warnings && <Warnings video={video} saved={saved} />}
      <Refusal error={save.error} />
      <DialogActions onCancel={onClose}>
        <Button
          data-autofocus
          loading={save.isPending}
          onClick={() => save.mutate(mask, { onSuccess: onClose })}
        >
          Save and apply
        </Button>
      </DialogActions>
      <Text size="xs" c="dimmed">
        The original stays on the server, and is never shown. So you can change the mask later.
      </Text>
    </Stack>
  );
}
