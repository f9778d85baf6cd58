import { Button, NumberInput, Radio, SimpleGrid, Stack, TextInput } from "@mantine/core";
import { isInRange, isNotEmpty, useForm } from "@mantine/form";
import { useNavigate } from "react-router";

import type { Schemas } from "@/api/client";
import { DialogActions } from "@/shared/DialogButton";
import { Page, Section } from "@/shared/Page";
import { Refusal } from "@/shared/Refusal";

import { useCreateProject } from "./api";
import { MembersInput } from "./MembersInput";
import { PhasesInput } from "./PhasesInput";
import { DEFAULT_QUESTIONS, QUESTION_RULES, type Questions, toRequest } from "./questions";
import { QuestionSections } from "./QuestionSections";

type Draft = Required<Omit<Schemas["NewProject"], "second_opinion_share">> & Questions;

export function NewProjectPage() {
  const navigate = useNavigate();
  const create = useCreateProject();
  const form = useForm<Draft>({
    initialValues: {
      name: "",
      kind: "surgical",
      phases: [],
      sample_rate: 1,
      clip_length: 10,
      member_ids: [],
      ...DEFAULT_QUESTIONS,
    },
    validate: {
      name: isNotEmpty("Name the project."),
      sample_rate: whenSurgical(isInRange({ min: 0.01, max: 30 }, "From 0.01 to 30.")),
      clip_length: whenSurgical(isInRange({ min: 2, max: 64 }, "From 2 to 64.")),
      opening_clips: whenSurgical(QUESTION_RULES.opening_clips),
      second_opinion_percent: whenSurgical(QUESTION_RULES.second_opinion_percent),
    },
  });
  const { name, kind, member_ids, phases } = form.values;
  const submit = form.onSubmit((draft) =>
    create.mutate(kind === "surgical" ? toRequest(draft) : { name, kind, member_ids }, {
      onSuccess: (project) => void navigate(`/projects/${project.id}`),
    }),
  );
  return (
    <form onSubmit={submit}>
      <Page narrow title="New project">
        <Section title="Project">
          <TextInput label="Project name" autoFocus {...form.getInputProps("name")} />
          <Radio.Group label="Kind" {...form.getInputProps("kind")}>
            <SimpleGrid cols={2} mt="xs">
              <Radio
                value="surgical"
                label="Surgical"
                description="Surgeons label the phases of operations."
              />
              <Radio
                value="capsule"
                label="Capsule"
                description="Physicians read capsule endoscopy studies."
              />
            </SimpleGrid>
          </Radio.Group>
          <MembersInput
            value={member_ids}
            onChange={(ids) => form.setFieldValue("member_ids", ids)}
          />
        </Section>
        {kind === "surgical" && (
          <>
            <Section
              title="Phases"
              description="A surgeon answers with the phase’s key. “No phase”, “Out of body” and “Unsure” are always offered."
            >
              <PhasesInput
                value={phases}
                onChange={(changed) => form.setFieldValue("phases", changed)}
              />
            </Section>
            <QuestionSections values={form.values} field={form.getInputProps} />
            <Section title="Sampling" description="These cannot be changed later.">
              <SimpleGrid cols={2}>
                <NumberInput
                  label="Sample rate"
                  description="Frames a second that the model looks at."
                  allowedDecimalSeparators={[".", ","]}
                  allowNegative={false}
                  {...form.getInputProps("sample_rate")}
                />
                <NumberInput
                  label="Clip length"
                  description="Samples in a clip. The surgeon is asked about the last."
                  allowDecimal={false}
                  allowNegative={false}
                  {...form.getInputProps("clip_length")}
                />
              </SimpleGrid>
            </Section>
          </>
        )}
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

/** A number field holds text while it reads "1." or "0.50", so rules see it converted. */
function whenSurgical<Fault>(rule: (value: number) => Fault) {
  return (value: number, draft: Draft) => (draft.kind === "surgical" ? rule(Number(value)) : null);
}
