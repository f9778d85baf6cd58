import { Alert, Button, Group, Text } from "@mantine/core";
import { type Change, repeatable } from "./edits/changes";
import type { Editing } from "./edits/useEditing";

/** No dialog, so that the surgeon can look through a colleague's version before deciding. */
export function Conflict(props: NonNullable<Editing["conflict"]>) {
  const { reason, changes, isBehind, repeat, drop } = props;
  const canRepeat = repeatable(changes).length > 0;
  return (
    <Alert color="yellow" py={6} flex="none">
      <Group gap="xs" wrap="nowrap">
        <Text size="sm" flex={1}>
          <b>{reason}</b> The Labels track shows the saved version.{" "}
          {[...new Set(changes.map(describeLoss))].join(" ")}
        </Text>
        {canRepeat && (
          <Button size="xs" loading={isBehind} onClick={repeat}>
            Apply mine again
          </Button>
        )}
        <Button size="xs" variant="default" onClick={drop}>
          {canRepeat ? "Drop mine" : "Continue"}
        </Button>
      </Group>
    </Alert>
  );
}

function describeLoss({ kind, edit }: Change): string {
  if (kind === "undo") return "Your undo is not saved.";
  return edit.confirms
    ? "Your confirmation is not saved: look it over and confirm again."
    : "What you drew, shown under it, is not saved.";
}
