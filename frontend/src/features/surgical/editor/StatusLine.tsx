import { Group, Text } from "@mantine/core";
import { KeyButton } from "@/shared/keys/KeyButton";
import { describeSaving } from "@/shared/outbox/wording";
import type { Footage } from "@/shared/player/footage";
import { useProject } from "@/shared/project";
import type { Commands } from "./commands";
import type { Edit } from "./edits/changes";
import type { Editing } from "./edits/useEditing";
import { describeSpan } from "./edits/wording";
import { Legend } from "./tracks/Legend";

export function StatusLine(props: { footage: Footage; editing: Editing; commands: Commands }) {
  const { footage, editing, commands } = props;
  const project = useProject();
  if (editing.isReadOnly) return <Legend />;

  const describe = ({ confirms, spans }: Edit) =>
    confirms ? "Confirmation" : spans.map((span) => describeSpan(project, footage, span)).join();
  const { undoable, unsaved } = editing;
  const isHeldUp = editing.conflict ?? unsaved.obstacle;
  return (
    <Group gap="xs">
      <Group gap={4} wrap="nowrap" flex="none">
        <KeyButton shortcut="/" disabled={!commands.pullBoundary} onClick={commands.pullBoundary}>
          Move boundary here
        </KeyButton>
        <KeyButton shortcut="Z" disabled={!commands.undo} onClick={commands.undo}>
          Undo
        </KeyButton>
      </Group>
      <Text size="xs" c="dimmed" flex={1} truncate>
        {undoable && describe(undoable)}
      </Text>
      {!unsaved.obstacle && <Legend />}
      <Text component="output" size="sm" c={isHeldUp ? "yellow" : "dimmed"} miw={72} ta="end">
        {describeSaving(unsaved)}
      </Text>
    </Group>
  );
}
