import { Alert, Button, Group, Text } from "@mantine/core";
import { type Change, repeatable } from "./changes";
import type { Editing } from "./useEditing";

/** No dialog, so that the surgeon can look through a colleague's version before deciding. */
export function Refused({ editing }: { editing: Editing }) {
  if (!editing.refusal) return null;
  const canRepeat = repeatable(editing.unsaved).length > 0;
  return (
    <Alert color="yellow" py={6} flex="none">
      <Group gap="xs" wrap="nowrap">
        <Text size="sm" flex={1}>
          <b>{editing.refusal}</b> The Labels track shows the saved version.{" "}
          {[...new Set(editing.unsaved.map(describeLoss))].join(" ")}
        </Text>
        {canRepeat && (
          <Button size="xs" onClick={editing.repeatRefused}>
            Apply mine again
          </Button>
        )}
        <Button size="xs" variant="default" onClick={editing.dropRefused}>
          {canRepeat ? "Drop mine" : "Continue"}
        </Button>
      </Group>
    </Alert>
  );
}

function describeLoss(change: Change): string {
  if (change.kind === "undo") return "Your undo is not saved.";
  return change.confirms
    ? "Your confirmation is not saved: look it over and confirm again."
    : "What you drew, shown under it, is not saved.";
}
