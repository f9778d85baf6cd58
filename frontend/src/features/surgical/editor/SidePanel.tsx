import { Anchor, Badge, Button, Group, Kbd, Stack, Text, Title } from "@mantine/core";
import { IconCheck } from "@tabler/icons-react";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { plural } from "@/shared/format";
import { KeyButton } from "@/shared/keys/KeyButton";
import { useOnNews } from "@/shared/news/useNews";
import { phaseColor } from "@/features/surgical/phases";
import { useProject } from "@/shared/project";
import { useUser } from "@/shared/session";
import { spanAt } from "@/shared/spans";
import type { Commands } from "./commands";
import classes from "./editor.module.css";
import type { Editing } from "./edits/useEditing";

interface Props {
  editing: Editing;
  commands: Commands;
}

export function SidePanel(props: Props & { video: Schemas["Video"]; frame: number }) {
  const { video, editing, commands, frame } = props;
  const project = useProject();
  const current = spanAt(editing.runs, frame);
  return (
    <Stack component="aside" gap={6} mih={0}>
      <Group gap={6} wrap="nowrap">
        <Title order={1} size="h5" lineClamp={1} mr="auto" title={video.name}>
          {video.name}
        </Title>
        {video.split === "validation" && (
          <Badge color="gray" flex="none">
            Validation
          </Badge>
        )}
        {editing.confirmed && (
          <Badge leftSection={<IconCheck size={12} />} flex="none">
            Confirmed
          </Badge>
        )}
      </Group>
      <Hint videoId={video.id} isReadOnly={editing.isReadOnly} />
      <fieldset className={classes.phases} aria-label="Phases" disabled={!commands.setPhase}>
        {project.phases.map(({ id, key, name, definition }) => (
          <button
            key={id}
            type="button"
            className={classes.phase}
            style={{ borderLeftColor: phaseColor(project, id) }}
            title={definition}
            aria-current={id === current?.phase_id}
            onClick={() => commands.setPhase?.(id)}
          >
            <Kbd size="xs">{key.toUpperCase()}</Kbd>
            {name}
          </button>
        ))}
      </fieldset>
      {commands.nextRecheck && (
        <KeyButton shortcut="!" onClick={commands.nextRecheck}>
          <Text span inherit c="yellow">
            {plural(editing.to_recheck.length, "label")} to recheck
          </Text>
        </KeyButton>
      )}
      {!editing.isReadOnly && <Confirmation editing={editing} commands={commands} />}
    </Stack>
  );
}

/** News of a colleague's change takes its place: a new line would move the phases under a finger. */
function Hint({ videoId, isReadOnly }: { videoId: number; isReadOnly: boolean }) {
  const user = useUser();
  const [notice, setNotice] = useState("");
  useOnNews(({ what, video_id, actor_id, actor_name }) => {
    if (video_id !== videoId || (what !== "labelled" && what !== "confirmed")) return;
    const deed = what === "confirmed" ? "confirmed this operation" : "changed these labels";
    setNotice(actor_id === user.id ? "" : `${actor_name} has ${deed}.`);
  });
  const hint = isReadOnly
    ? "Read-only: surgeons edit the phases."
    : "A phase holds from here to the next boundary.";
  return (
    <Text role="status" size="xs" c={notice ? "yellow" : "dimmed"} flex="none" truncate>
      {notice || hint}
    </Text>
  );
}

function Confirmation({ editing, commands }: Props) {
  return (
    <>
      <Text size="xs" c="dimmed">
        {commands.showGap ? (
          <>
            To confirm, every frame needs a phase.{" "}
            <Anchor component="button" inherit onClick={commands.showGap}>
              Go to the first gap
            </Anchor>
          </>
        ) : editing.confirmed ? (
          "An edit opens the operation again."
        ) : (
          "Confirming makes the Labels track final, as it is shown."
        )}
      </Text>
      <Button flex="none" disabled={!commands.confirm} onClick={commands.confirm}>
        Confirm operation
      </Button>
    </>
  );
}
