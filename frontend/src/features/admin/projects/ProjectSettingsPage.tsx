import { Button, Stack, TextInput } from "@mantine/core";
import { isNotEmpty, useForm } from "@mantine/form";

import { plural } from "@/shared/format";
import { Page, Section } from "@/shared/Page";
import { useProject } from "@/shared/project";
import { Refusal } from "@/shared/Refusal";

import { useChangeProject } from "./api";
import { FindingTypeSettings } from "./FindingTypeSettings";
import { MembersInput } from "./MembersInput";
import { PhaseSettings } from "./PhaseSettings";
import { QUESTION_RULES, questionsOf, toRequest } from "./questions";
import { QuestionSections } from "./QuestionSections";

export function ProjectSettingsPage() {
  const project = useProject();
  const surgical = project.kind === "surgical";
  const sampling = `${plural(project.sample_rate ?? 0, "sample")} a second, in clips of ${project.clip_length} samples.`;
  return (
    <Page narrow title="Settings" description={surgical && sampling}>
      <ProjectForm />
      {surgical ? <PhaseSettings /> : <FindingTypeSettings />}
    </Page>
  );
}

function ProjectForm() {
  const project = useProject();
  const change = useChangeProject();
  const form = useForm({
    initialValues: {
      name: project.name,
      member_ids: project.members.map((member) => member.id),
      ...questionsOf(project),
    },
    validate: { name: isNotEmpty("Name the project."), ...QUESTION_RULES },
  });
  const save = form.onSubmit(
    (values) => change.mutate(toRequest(values), { onSuccess: () => form.resetDirty(values) }),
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
        {project.kind === "surgical" && (
          <QuestionSections values={form.values} field={form.getInputProps} />
        )}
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
