import { Alert, Button, Group, Stack } from "@mantine/core";
import { useForm } from "@mantine/form";

import type { Schemas } from "@/api/client";
import { DialogButton } from "@/shared/DialogButton";
import { Section } from "@/shared/Page";
import { useProject } from "@/shared/project";
import { Refusal } from "@/shared/Refusal";

import { AddPhaseForm } from "./AddPhaseForm";
import { useChangePhase, useOperationsToRecheck } from "./api";
import { MergePhasesForm } from "./MergePhasesForm";
import { PhaseFields, PhaseHeadings } from "./PhaseFields";
import { RecheckList } from "./Recheck";

export function PhaseSettings() {
  const { phases } = useProject();
  const toRecheck = useOperationsToRecheck().data;
  return (
    <Section title="Phases" description="A phase keeps its labels when it is renamed.">
      <Stack gap="xs">
        <PhaseHeadings />
        {phases.map((phase, index) => (
          <PhaseForm key={phase.id} phase={phase} number={index + 1} />
        ))}
      </Stack>
      <Group gap="xs">
        <DialogButton label="Add a phase" variant="default">
          {(close) => <AddPhaseForm onClose={close} />}
        </DialogButton>
        <DialogButton label="Merge two phases" variant="default">
          {(close) => <MergePhasesForm onClose={close} />}
        </DialogButton>
      </Group>
      {!!toRecheck?.length && (
        <Alert color="yellow" role="status" title="Labels that need another look">
          <RecheckList operations={toRecheck} />
        </Alert>
      )}
    </Section>
  );
}

function PhaseForm({ phase, number }: { phase: Schemas["Phase"]; number: number }) {
  const change = useChangePhase(phase.id);
  const form = useForm<Schemas["NewPhase-Input"]>({
    initialValues: { name: phase.name, key: phase.key, definition: phase.definition },
  });
  const save = form.onSubmit((values) =>
    change.mutate(values, { onSuccess: () => form.resetDirty(values) }),
  );
  return (
    <form onSubmit={save}>
      <Stack gap="xs">
        <PhaseFields
          number={number}
          phase={form.values}
          onChange={form.setValues}
          action={
            <Button
              type="submit"
              aria-label={`Save phase ${number}`}
              disabled={!form.isDirty()}
              loading={change.isPending}
            >
              Save
            </Button>
          }
        />
        <Refusal error={change.error} />
      </Stack>
    </form>
  );
}
