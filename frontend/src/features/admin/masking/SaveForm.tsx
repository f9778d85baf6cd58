import { Alert, Button, List, Stack, Text } from "@mantine/core";

import { DialogActions } from "@/shared/ui/DialogButton";
import { type MaskProps, useKind } from "@/shared/kinds";

import type { MaskDraft } from "./useMaskDraft";

interface Props extends MaskProps {
  draft: MaskDraft;
  onClose: () => void;
}

/** Says what saving will set off, as things stand now. */
export function SaveForm({ video, saved, draft, onClose }: Props) {
  const { work, Warnings } = useKind().masking;
  return (
    <Stack style={{ overflowWrap: "anywhere" }}>
      <List size="sm" spacing={4}>
        <List.Item>Nobody can watch “{video.name}” until its pictures are made again.</List.Item>
        <List.Item>{work} stay as they are. Blanked frames are not trained on.</List.Item>
        <List.Item>Earlier models keep what they learned, until you run a new round.</List.Item>
      </List>
      {saved.stops_round && (
        <Alert color="yellow">
          This cancels the round that is under way. Start it again when the pictures are back.
        </Alert>
      )}
      {Warnings && <Warnings video={video} saved={saved} />}
      <DialogActions onCancel={onClose}>
        <Button
          data-autofocus
          loading={draft.isSaving}
          onClick={() => draft.save({ onSettled: onClose })}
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
