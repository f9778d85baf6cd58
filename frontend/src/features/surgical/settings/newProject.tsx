import { NumberInput, SimpleGrid } from "@mantine/core";
import { isInRange } from "@mantine/form";

import type { Schemas } from "@/api/client";
import type { FieldsProps, Kind } from "@/shared/kinds";
import { Section } from "@/shared/Page";

import { PhasesInput } from "./PhasesInput";
import { DEFAULT_QUESTIONS, QUESTION_RULES, type QuestionValues, toRequest } from "./questions";
import { QuestionSections } from "./QuestionSections";

type Values = QuestionValues &
  Required<Pick<Schemas["NewProject"], "phases" | "sample_rate" | "clip_length">>;

const isSampleRate = isInRange({ min: 0.01, max: 30 }, "From 0.01 to 30.");

export const newProject: Kind["newProject"] = {
  initialValues: () => ({ phases: [], sample_rate: 1, clip_length: 10, ...DEFAULT_QUESTIONS }),
  rules: {
    // A number field holds text while it reads "1." or "0.50".
    sample_rate: (value) => isSampleRate(Number(value)),
    clip_length: isInRange({ min: 2, max: 64 }, "From 2 to 64."),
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
          <NumberInput
            label="Sample rate"
            description="Frames a second that the model looks at."
            allowedDecimalSeparators={[".", ","]}
            allowNegative={false}
            {...field("sample_rate")}
          />
          <NumberInput
            label="Clip length"
            description="Samples in a clip. The surgeon is asked about the last."
            allowDecimal={false}
            allowNegative={false}
            {...field("clip_length")}
          />
        </SimpleGrid>
      </Section>
    </>
  );
}
