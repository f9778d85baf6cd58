import { Button, Checkbox, Stack, TextInput } from "@mantine/core";
import { isNotEmpty } from "@mantine/form";

import { EncoderSection } from "@/features/admin/encoder/EncoderSection";
import { changesBetween } from "@/shared/forms/changes";
import { DraftRefusal } from "@/shared/forms/DraftRefusal";
import { UnsavedGuard } from "@/shared/forms/UnsavedGuard";
import { useDraft } from "@/shared/forms/useDraft";
import { useKind } from "@/shared/kinds";
import { Page, Section } from "@/shared/ui/Page";
import { useProject, useRefreshProject } from "@/shared/project";

import { changeProject } from "./api";
import { MembersInput } from "./MembersInput";

const STICKY = { pos: "sticky", bottom: 16 } as const;

export function ProjectSettingsPage() {
  const project = useProject();
  const { describe, Vocabulary } = useKind().settings;
  return (
    <Page narrow title="Settings" description={describe?.(project)}>
      <UnsavedGuard>
        <ProjectForm />
        <Vocabulary />
        <EncoderSection />
      </UnsavedGuard>
    </Page>
  );
}

function ProjectForm() {
  const project = useProject();
  const part = useKind().settings.form;
  const toRequest = (values: {
    name: string;
    member_ids: number[];
    holds_new_footage: boolean;
  }) => ({
    name: values.name,
    member_ids: values.member_ids,
    holds_new_footage: values.holds_new_footage,
    ...part?.toRequest(values),
  });
  const draft = useDraft({
    row: project,
    valuesOf: (row) => ({
      name: row.name,
      member_ids: row.members.map((member) => member.id),
      holds_new_footage: row.holds_new_footage,
      ...part?.initialValues(row),
    }),
    rules: { name: isNotEmpty("Name the project."), ...part?.rules },
    save: ({ before, values, revision }) =>
      changeProject(project.id, changesBetween(toRequest(before), toRequest(values)), revision),
    refresh: useRefreshProject(),
  });
  return (
    <form onSubmit={draft.submit()}>
      <Stack>
        <Section title="Project">
          <TextInput label="Project name" {...draft.field("name")} />
          <MembersInput
            value={draft.values.member_ids}
            onChange={(member_ids) => draft.set({ member_ids })}
          />
          <Checkbox
            label="Hold new footage until it is released"
            description="Members see it only after whoever added it, or an admin, has checked it for faces and names. This applies to what is added from now on."
            {...draft.field("holds_new_footage", { type: "checkbox" })}
          />
        </Section>
        {part && <part.Fields values={draft.values} field={draft.field} />}
        {/* The form is taller than the window, and a change must not look saved. */}
        <Stack gap="xs" ml="auto" mr="md" maw={520} {...(draft.isChanged && STICKY)}>
          <DraftRefusal draft={draft} />
          <Button type="submit" ml="auto" disabled={!draft.isChanged} loading={draft.isSaving}>
            {draft.isSaved ? "Saved" : "Save changes"}
          </Button>
        </Stack>
      </Stack>
    </form>
  );
}
