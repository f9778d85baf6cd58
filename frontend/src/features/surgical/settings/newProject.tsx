import { SimpleGrid } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { NumberField } from "@/shared/forms/NumberField";
import { isBetween } from "@/shared/forms/numbers";
import type { FieldsProps, Kind } from "@/shared/kinds";
import { Section } from "@/shared/ui/Page";

import { PhasesInput } from "./PhasesInput";
import { DEFAULT_QUESTIONS, QUESTION_RULES, type QuestionValues, toRequest } from "./questions";
import { QuestionSections } from "./QuestionSections";

type Values = QuestionValues &
  Required<Pick<Schemas["NewProject"], "phases" | "sample_rate" | "clip_length">>;

export const newProject: Kind["newProject"] = {
  initialValues: () => ({ phases: [], sample_rate: 1, clip_length: 10, ...DEFAULT_QUESTIONS }),
  rules: {
    sample_rate: isBetween(0.01, 30, "From 0.01 to 30."),
    clip_length: isBetween(2, 64),
    ...QUESTION_RULES,
  },
  toRequest: ({ phases, sample_rate, clip_length, ...questions }: Values) => ({
    phases,
    sample_rate,
    clip_length,
    ...toRequest(questions),
  }),
  Fields,
};

function Fields({ values, field }: FieldsProps<Values>) {
  return (
    <>
      <Section
        title="Phases"
        description="A surgeon answers with the phase’s key. “No phase”, “Out of body” and “Unsure” are always offered."
      >
        <PhasesInput value={values.phases} onChange={field("phases").onChange} />
      </Section>
      <QuestionSections values={values} field={field} />
      <Section title="Sampling" description="These cannot be changed later.">
        <SimpleGrid cols={2}>
          <NumberField
            label="Sample rate"
            description="Frames a second that the model looks at."
            hasDecimals
            {...field("sample_rate")}
          />
          <NumberField
            label="Clip length"
            description="Samples in a clip. The surgeon is asked about the last."
            {...field("clip_length")}
          />
        </SimpleGrid>
      </Section>
    </>
  );
}
