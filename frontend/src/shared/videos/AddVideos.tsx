import { Button, Checkbox, Group, Modal, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconPlus } from "@tabler/icons-react";
import { type SyntheticEvent, useState } from "react";

import { plural } from "@/shared/format";
import { useNouns } from "@/shared/kinds";
import { useProject } from "@/shared/project";
import { useIsAdmin } from "@/shared/session";
import { LeavingWarning } from "@/shared/ui/LeavingWarning";

import { ReleaseLink } from "./ReleaseLink";
import { AddedList } from "./uploads/AddedList";
import { DraftRow } from "./uploads/DraftRow";
import { SourcePicker } from "./uploads/SourcePicker";
import type { Source } from "./uploads/sources";
import { type Draft, useUploads } from "./uploads/useUploads";

/** The button and its dialog. Closing the dialog keeps what was typed, and uploads go on. */
export function AddVideos() {
  const { video: noun, videos: nouns } = useNouns();
  const [opened, { open, close }] = useDisclosure();
  const isHolding = useProject().holds_new_footage;
  const [isAnonymous, setIsAnonymous] = useState(false);
  const { drafts, added, sending, ...uploads } = useUploads();
  const isAdmin = useIsAdmin();
  const unnamed = drafts.filter((draft) => !draft.name);

  const isDone = added.length > 0 && !drafts.length;

  function finish() {
    close();
    uploads.forgetAdded();
  }

  async function submit(event: SyntheticEvent) {
    event.preventDefault();
    const stored = await uploads.sendAll(isAnonymous);
    if (stored.length === drafts.length) setIsAnonymous(false); // It was said of these files only.
    // Only admins can look up later which file became which patient.
    const mustNote = !isAdmin && drafts.some((draft) => !draft.patientCode.trim());
    const hasNews = mustNote || stored.some((each) => each.isRepeat);
    if (stored.length < drafts.length || hasNews) open();
    else finish();
  }

  function keepNames() {
    for (const { id, sources } of unnamed) uploads.change(id, { name: sources[0]!.name });
  }

  function samePatient(draft: Draft, above?: Draft) {
    if (!above) return undefined;
    const set = (is: boolean) => uploads.setPatient(draft, is ? above : undefined);
    return { is: draft.patient === above.patient, set };
  }

  /** The first keeps its name and details. */
  function join(joined: Draft[]) {
    uploads.change(joined[0]!.id, { sources: joined.flatMap((draft) => draft.sources) });
    for (const { id } of joined.slice(1)) uploads.remove(id);
  }

  function separate({ id, sources }: Draft, source: Source) {
    uploads.change(id, { sources: sources.filter((other) => other !== source) });
    uploads.add([source]);
  }

  return (
    <>
      <ReleaseLink />
      <Button leftSection={<IconPlus size={16} />} onClick={open}>
        {sending ? `Uploading ${plural(drafts.length, noun, nouns)}…` : `Add ${nouns}`}
      </Button>
      <Modal
        opened={opened}
        onClose={drafts.length ? close : finish}
        title={`Add ${nouns}`}
        size={800}
      >
        <form onSubmit={(event) => void submit(event)}>
          <Stack gap="sm">
            {!sending && <SourcePicker onPick={uploads.add} />}
            {added.length > 0 && <AddedList added={added} />}
            {drafts.map((draft, place) => (
              <DraftRow
                key={draft.id}
                draft={draft}
                disabled={sending}
                onChange={(changes) => uploads.change(draft.id, changes)}
                onCode={(code) => uploads.setCode(draft.patient, code)}
                samePatient={samePatient(draft, drafts[place - 1])}
                onRemove={() => uploads.remove(draft.id)}
                onJoin={place > 0 ? () => join(drafts.slice(place - 1, place + 1)) : undefined}
                onSeparate={(source) => separate(draft, source)}
              />
            ))}
            <Text size="sm" c="dimmed">
              {sending
                ? "Stay on this page. If you have to leave, add the same files again: they go on where they stopped."
                : isDone
                  ? "Note whose is whose. From now on, only admins see the files’ names."
                  : `What you leave empty gets a pseudonym, and only admins see the files’ names. For a patient who is here already, type their code. Never type a name or hospital number.`}
            </Text>
            {drafts.some((draft) => draft.split) && (
              <Text size="sm" c="dimmed">
                A use that you choose also moves that patient’s other {nouns}.
              </Text>
            )}
            {isHolding && drafts.length > 0 && (
              <Checkbox
                label="Already anonymous: show to members at once"
                description={`Otherwise only you and admins see these ${nouns}, until one of you has checked them for faces and names, and released them.`}
                checked={isAnonymous}
                disabled={sending}
                onChange={(event) => setIsAnonymous(event.currentTarget.checked)}
              />
            )}
            <Group justify="end" gap="xs">
              {drafts.length > 1 && !sending && (
                <Button
                  variant="subtle"
                  mr={unnamed.length > 1 ? 0 : "auto"}
                  onClick={() => join(drafts)}
                >
                  Join all into one {noun}
                </Button>
              )}
              {unnamed.length > 1 && !sending && (
                <Button variant="subtle" mr="auto" onClick={keepNames}>
                  Show the files’ names to everyone
                </Button>
              )}
              {sending && (
                <Button variant="default" onClick={uploads.stop}>
                  Stop
                </Button>
              )}
              {isDone ? (
                <Button key="done" onClick={finish}>
                  Done
                </Button>
              ) : (
                <Button type="submit" disabled={!drafts.length} loading={sending}>
                  Upload {drafts.length > 0 && plural(drafts.length, noun, nouns)}
                </Button>
              )}
            </Group>
          </Stack>
        </form>
      </Modal>
      {sending && (
        <LeavingWarning title="Stop uploading?" action="Stop and leave">
          Leaving this page stops the uploads that have not finished.
        </LeavingWarning>
      )}
    </>
  );
}
