import { Checkbox, MultiSelect, Radio, SimpleGrid, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import { STRATEGIES } from "@/features/surgical/strategies";
import { NumberField } from "@/shared/forms/NumberField";
import type { FieldsProps } from "@/shared/kinds";
import { Section } from "@/shared/ui/Page";
import { usersQuery } from "@/shared/users";

import { DEFAULT_QUESTIONS, type QuestionValues } from "./questions";

export function QuestionSections({ values, field }: FieldsProps<QuestionValues>) {
  const surgeons = (useQuery(usersQuery).data ?? []).filter(
    ({ id, role, active }) =>
      role === "surgeon" &&
      values.member_ids.includes(id) &&
      (active || values.adjudicator_ids.includes(id)),
  );
  return (
    <>
      <Section title="Questions" description="How clips are chosen for the surgeons.">
        <Radio.Group label="Strategy" {...field("strategy")}>
          <Stack gap="xs" mt="xs">
            {Object.entries(STRATEGIES).map(([strategy, { name, description }]) => (
              <Radio
                key={strategy}
                value={strategy}
                label={strategy === DEFAULT_QUESTIONS.strategy ? `${name} (recommended)` : name}
                description={description}
              />
            ))}
          </Stack>
        </Radio.Group>
        <NumberField
          label="Opening clips"
          description="Queued for each new operation, without waiting for a round."
          styles={{ wrapper: { width: 120 } }}
          disabled={values.strategy === "boundary" && !field("opening_clips").error}
          {...field("opening_clips")}
        />
        <Checkbox
          label="Show the model’s guess before the answer"
          description="Surgeons tend to follow a guess. Second opinions never show it."
          {...field("shows_guess", { type: "checkbox" })}
        />
      </Section>
      <Section title="Second opinions">
        <SimpleGrid cols={2}>
          <NumberField
            label="Share of answers"
            description="Asked again of another surgeon, who does not see the first answer."
            rightSection="%"
            hasDecimals
            {...field("second_opinion_percent")}
          />
          <MultiSelect
            label="Adjudicators"
            description="Settle disagreements and “unsure” answers. Admins always can."
            placeholder="Add a surgeon"
            hidePickedOptions
            nothingFoundMessage="No other surgeon is a member"
            data={surgeons.map(({ id, name, active }) => ({
              value: String(id),
              label: active ? name : `${name} (deactivated)`,
            }))}
            value={values.adjudicator_ids
              .filter((chosen) => surgeons.some(({ id }) => id === chosen))
              .map(String)}
            onChange={(ids) => field("adjudicator_ids").onChange(ids.map(Number))}
          />
        </SimpleGrid>
      </Section>
    </>
  );
}
