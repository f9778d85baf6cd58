import { Group, Text } from "@mantine/core";
import { describeSaving } from "@/shared/delivery";
import { KeyButton } from "@/shared/keys/KeyButton";
import type { Footage } from "@/shared/player/footage";
import { useProject } from "@/shared/project";
import type { Edit } from "./changes";
import type { Commands } from "./commands";
import { Legend } from "./Legend";
import type { Editing } from "./useEditing";
import { describeSpan } from "./wording";

export function StatusLine(props: { footage: Footage; editing: Editing; commands: Commands }) {
  const { footage, editing, commands } = props;
  const project = useProject();
  if (editing.isReadOnly) return <Legend />;

  const describe = ({ confirms, spans }: Edit) =>
    confirms ? "Confirmation" : spans.map((span) => describeSpan(project, footage, span)).join();
  const last = editing.undoable.at(-1)?.edit;
  const isHeldUp = editing.refusal ?? editing.obstacle;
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
        {last && describe(last)}
      </Text>
      {!editing.obstacle && <Legend />}
      <Text component="output" size="sm" c={isHeldUp ? "yellow" : "dimmed"} miw={72} ta="end">
        {editing.refusal ? "Not saved" : describeSaving(editing)}
      </Text>
    </Group>
  );
}
