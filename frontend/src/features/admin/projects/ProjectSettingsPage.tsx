import { Button, Stack, TextInput } from "@mantine/core";
import { isNotEmpty, useForm } from "@mantine/form";

import { useKind } from "@/shared/kinds";
import { Page, Section } from "@/shared/Page";
import { useProject } from "@/shared/project";
import { Refusal } from "@/shared/Refusal";

import { useChangeProject } from "./api";
import { MembersInput } from "./MembersInput";

export function ProjectSettingsPage() {
  const project = useProject();
  const { describe, Vocabulary } = useKind().settings;
  return (
    <Page narrow title="Settings" description={describe?.(project)}>
      <ProjectForm />
      <Vocabulary />
    </Page>
  );
}

function ProjectForm() {
  const project = useProject();
  const part = useKind().settings.form;
  const change = useChangeProject();
  const form = useForm({
    initialValues: {
      name: project.name,
      member_ids: project.members.map((member) => member.id),
      ...part?.initialValues(project),
    },
    validate: { name: isNotEmpty("Name the project."), ...part?.rules },
  });
  const save = form.onSubmit(
    (values) =>
      change.mutate(
        { name: values.name, member_ids: values.member_ids, ...part?.toRequest(values) },
        { onSuccess: () => form.resetDirty(values) },
      ),
    (errors) => form.getInputNode(Object.keys(errors)[0] ?? "")?.focus(),
  );
  return (
    <form onSubmit={save}>
      <Stack>
        <Section title="Project">
          <TextInput label="Project name" {...form.getInputProps("name")} />
          <MembersInput
            value={form.values.member_ids}
            onChange={(ids) => form.setFieldValue("member_ids", ids)}
          />
        </Section>
        {part && <part.Fields values={form.values} field={form.getInputProps} />}
        <Refusal error={change.error} />
        <Button
          type="submit"
          ml="auto"
          mr="md"
          // The form is taller than the window, and a change must not look saved.
          pos={form.isDirty() ? "sticky" : undefined}
          bottom={form.isDirty() ? 16 : undefined}
          disabled={!form.isDirty()}
          loading={change.isPending}
        >
          {change.isSuccess && !form.isDirty() ? "Saved" : "Save changes"}
        </Button>
      </Stack>
    </form>
  );
}
