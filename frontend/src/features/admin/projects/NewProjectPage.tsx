import { Button, Radio, SimpleGrid, Stack, TextInput } from "@mantine/core";
import { isNotEmpty, useForm } from "@mantine/form";
import { useState } from "react";
import { useNavigate } from "react-router";

import { DialogActions } from "@/shared/ui/DialogButton";
import { type Kinds, useKinds } from "@/shared/kinds";
import { Page, Section } from "@/shared/ui/Page";
import { Refusal } from "@/shared/ui/Refusal";

import { useCreateProject } from "./api";
import { MembersInput } from "./MembersInput";

export function NewProjectPage() {
  const navigate = useNavigate();
  const create = useCreateProject();
  const kinds = useKinds();
  const names = Object.keys(kinds) as (keyof Kinds)[];
  const [kind, setKind] = useState(names[0]!);
  const part = kinds[kind].newProject;
  const form = useForm<{ name: string; member_ids: number[] }>({
    // Every kind's, so that what was typed survives a look at another.
    initialValues: Object.assign(
      { name: "", member_ids: [] },
      ...names.map((each) => kinds[each].newProject?.initialValues()),
    ),
    validate: { name: isNotEmpty("Name the project."), ...part?.rules },
  });
  const { name, member_ids } = form.values;
  const submit = form.onSubmit((values) =>
    create.mutate(
      { name, kind, member_ids, ...part?.toRequest(values) },
      { onSuccess: (project) => void navigate(`/projects/${project.id}`) },
    ),
  );
  return (
    <form onSubmit={submit}>
      <Page narrow title="New project">
        <Section title="Project">
          <TextInput label="Project name" autoFocus {...form.getInputProps("name")} />
          <Radio.Group
            label="Kind"
            value={kind}
            onChange={(value) => setKind(value as typeof kind)}
          >
            <SimpleGrid cols={2} mt="xs">
              {Object.entries(kinds).map(([value, { title, purpose }]) => (
                <Radio key={value} value={value} label={title} description={purpose} />
              ))}
            </SimpleGrid>
          </Radio.Group>
          <MembersInput
            value={member_ids}
            onChange={(ids) => form.setFieldValue("member_ids", ids)}
          />
        </Section>
        {part && <part.Fields values={form.values} field={form.getInputProps} />}
        <Stack>
          <Refusal error={create.error} />
          <DialogActions onCancel={() => void navigate("/")}>
            <Button type="submit" loading={create.isPending}>
              Create project
            </Button>
          </DialogActions>
        </Stack>
      </Page>
    </form>
  );
}
