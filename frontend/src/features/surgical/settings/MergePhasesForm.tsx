import { Button, NativeSelect, Stack, Text } from "@mantine/core";
import { useState } from "react";

import { DialogActions } from "@/shared/ui/DialogButton";
import { DraftRefusal } from "@/shared/forms/DraftRefusal";
import { useDraft } from "@/shared/forms/useDraft";
import { ownPhases, phaseName, phaseOf } from "@/features/surgical/phases";
import { useProject, useRefreshProject } from "@/shared/project";

import { mergePhase } from "./api";
import { optionsOf } from "./phaseOptions";
import { PhasesChanged } from "./Recheck";

const UNCHOSEN = { value: "", label: "Choose a phase" };

export function MergePhasesForm({ onClose }: { onClose: () => void }) {
  const project = useProject();
  const [summary, setSummary] = useState("");
  const draft = useDraft({
    row: { revision: project.phases_revision },
    valuesOf: () => ({ phase: "", into: "" }),
    async save({ values, revision }) {
      const [phase, into] = [Number(values.phase), Number(values.into)];
      await mergePhase(project.id, phase, into, revision);
      setSummary(`“${phaseName(project, phase)}” is now part of “${phaseName(project, into)}”.`);
    },
    refresh: useRefreshProject(),
  });
  if (summary && !draft.isSaving) return <PhasesChanged summary={summary} onClose={onClose} />;
  const phase = phaseOf(project, Number(draft.values.phase));
  const others = project.phases.filter((other) => other !== phase);
  const into = phaseOf({ phases: others }, Number(draft.values.into));
  return (
    <form onSubmit={draft.submit()}>
      <Stack>
        <NativeSelect
          label="Phase to give up"
          data={[UNCHOSEN, ...optionsOf(ownPhases(project.phases))]}
          {...draft.field("phase")}
        />
        <NativeSelect
          label="Its labels become"
          data={[UNCHOSEN, ...optionsOf(others)]}
          {...draft.field("into")}
        />
        <Text size="sm" c="dimmed">
          Surgeons are no longer offered the first phase, and its labels are marked for another
          look. This cannot be undone.
        </Text>
        <DraftRefusal draft={draft} />
        <DialogActions onCancel={onClose}>
          <Button type="submit" color="red" disabled={!phase || !into} loading={draft.isSaving}>
            Merge for good
          </Button>
        </DialogActions>
      </Stack>
    </form>
  );
}
