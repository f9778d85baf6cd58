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
import { isNotEmpty, matches, useForm } from "@mantine/form";

import { DialogActions } from "@/shared/DialogButton";
import { ownPhases } from "@/shared/phases";
import { useProject } from "@/shared/project";
import { Refusal } from "@/shared/Refusal";

import { useAddPhase } from "./api";
import { freeKey, optionsOf } from "./phaseOptions";
import { PhasesChanged } from "./Recheck";

export function AddPhaseForm({ onClose }: { onClose: () => void }) {
  const { phases } = useProject();
  const add = useAddPhase();
  const places = [
    { value: "", label: "First" },
    ...optionsOf(ownPhases(phases)).map(({ value, label }) => ({ value, label: `After ${label}` })),
  ];
  const form = useForm({
    initialValues: {
      name: "",
      key: freeKey(phases) ?? "",
      definition: "",
      after: places.at(-1)?.value,
      takenFrom: [] as string[],
    },
    validate: {
      name: isNotEmpty("Name the phase."),
      key: matches(/^[0-9a-z]$/i, "A letter or digit."),
    },
  });
  if (add.data)
    return <PhasesChanged summary={`“${add.data.name}” was added.`} onClose={onClose} />;
  const submit = form.onSubmit(({ after, takenFrom, ...phase }) =>
    add.mutate({
      ...phase,
      after_phase_id: after ? Number(after) : null,
      taken_from_ids: takenFrom.map(Number),
    }),
  );
  return (
    <form onSubmit={submit}>
      <Stack>
        <Group align="start">
          <TextInput label="Name" flex={1} data-autofocus {...form.getInputProps("name")} />
          <TextInput label="Key" w={100} maxLength={1} {...form.getInputProps("key")} />
        </Group>
        <Textarea label="Where it starts" autosize {...form.getInputProps("definition")} />
        <NativeSelect label="Place in the list" data={places} {...form.getInputProps("after")} />
        <Checkbox.Group
          label="Labelled so far as"
          description="Labels of these phases will need another look. Tick none if it has not occurred yet."
          {...form.getInputProps("takenFrom")}
        >
          <SimpleGrid cols={2} spacing="xs" mt="xs">
            {optionsOf(phases).map((option) => (
              <Checkbox key={option.value} {...option} />
            ))}
          </SimpleGrid>
        </Checkbox.Group>
        <Refusal error={add.error} />
        <DialogActions onCancel={onClose}>
          <Button type="submit" loading={add.isPending}>
            Add phase
          </Button>
        </DialogActions>
      </Stack>
    </form>
  );
}
