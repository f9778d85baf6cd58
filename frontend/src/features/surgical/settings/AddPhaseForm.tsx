import {
  Button,
  Checkbox,
  Group,
  NativeSelect,
  SimpleGrid,
  Stack,
  Textarea,
  TextInput,
} from "@mantine/core";
import { isNotEmpty, matches } from "@mantine/form";
import { useState } from "react";

import { DialogActions } from "@/shared/ui/DialogButton";
import { DraftRefusal } from "@/shared/forms/DraftRefusal";
import { useDraft } from "@/shared/forms/useDraft";
import { ownPhases } from "@/features/surgical/phases";
import { useProject, useRefreshProject } from "@/shared/project";

import { addPhase } from "./api";
import { freeKey, optionsOf } from "./phaseOptions";
import { PhasesChanged } from "./Recheck";

export function AddPhaseForm({ onClose }: { onClose: () => void }) {
  const { id, phases, phases_revision } = useProject();
  const [summary, setSummary] = useState("");
  const places = [
    { value: "", label: "First" },
    ...optionsOf(ownPhases(phases)).map(({ value, label }) => ({ value, label: `After ${label}` })),
  ];
  const draft = useDraft({
    row: { revision: phases_revision },
    valuesOf: () => ({
      name: "",
      key: freeKey(phases) ?? "",
      definition: "",
      after: places.at(-1)?.value,
      takenFrom: [] as string[],
    }),
    rules: {
      name: isNotEmpty("Name the phase."),
      key: matches(/^[0-9a-z]$/i, "A letter or digit."),
    },
    async save({ values: { after, takenFrom, ...phase }, revision }) {
      const place = {
        after_phase_id: Number(after) || null,
        taken_from_ids: takenFrom.map(Number),
      };
      const added = await addPhase(id, { ...phase, ...place }, revision);
      setSummary(`“${added.name}” was added.`);
    },
    refresh: useRefreshProject(),
  });
  if (summary && !draft.isSaving) return <PhasesChanged summary={summary} onClose={onClose} />;
  return (
    <form onSubmit={draft.submit()}>
      <Stack style={{ overflowWrap: "anywhere" }}>
        <Group align="start">
          <TextInput label="Name" flex={1} data-autofocus {...draft.field("name")} />
          <TextInput label="Key" w={100} maxLength={1} {...draft.field("key")} />
        </Group>
        <Textarea label="Where it starts" autosize {...draft.field("definition")} />
        <NativeSelect label="Place in the list" data={places} {...draft.field("after")} />
        <Checkbox.Group
          label="Labelled so far as"
          description="Labels of these phases will need another look. Tick none if it has not occurred yet."
          {...draft.field("takenFrom")}
        >
          <SimpleGrid cols={2} spacing="xs" mt="xs">
            {optionsOf(phases).map((option) => (
              <Checkbox key={option.value} {...option} />
            ))}
          </SimpleGrid>
        </Checkbox.Group>
        <DraftRefusal draft={draft} />
        <DialogActions onCancel={onClose}>
          <Button type="submit" loading={draft.isSaving}>
            Add phase
          </Button>
        </DialogActions>
      </Stack>
    </form>
  );
}
