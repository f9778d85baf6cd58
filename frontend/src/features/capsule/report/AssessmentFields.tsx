import { Checkbox, Group, Radio, Textarea } from "@mantine/core";

import type { Schemas } from "@/api/client";

import type { Drafting } from "./useAssessment";

export const FIELD_NAMES = {
  amendment_reason: "Reason for amendment",
  indication: "Indication",
  completeness: "Completeness",
  cleanliness: "Cleanliness",
  conclusion: "Conclusion",
  wholly_normal: "The study is wholly normal",
};

const LONGEST_TEXT = 10_000;
const COMPLETENESS = { complete: "Caecum reached", incomplete: "Caecum not reached" };
const CLEANLINESS = { excellent: "Excellent", good: "Good", fair: "Fair", poor: "Poor" };

interface Props {
  report: Schemas["Report"];
  drafting: Drafting;
}

export function AssessmentFields({ report, drafting: { values, change } }: Props) {
  const text = (name: "indication" | "conclusion" | "amendment_reason") => ({
    label: FIELD_NAMES[name],
    autosize: true,
    maxLength: LONGEST_TEXT,
    value: values[name],
    onChange: (event: { target: { value: string } }) => change({ [name]: event.target.value }),
  });
  const choice = (name: "completeness" | "cleanliness", options: Record<string, string>) => ({
    label: FIELD_NAMES[name],
    value: values[name],
    onChange: (chosen: string) => change({ [name]: chosen }),
    children: (
      <Group mt={6}>
        {Object.entries(options).map(([value, label]) => (
          <Radio key={value} value={value} label={label} />
        ))}
      </Group>
    ),
  });
  const hasLesion = report.findings.some((finding) => finding.kind === "lesion");
  return (
    <>
      {report.version > 1 && <Textarea {...text("amendment_reason")} />}
      <Textarea {...text("indication")} />
      <Radio.Group {...choice("completeness", COMPLETENESS)} />
      <Radio.Group {...choice("cleanliness", CLEANLINESS)} />
      <Textarea minRows={4} {...text("conclusion")} />
      <Checkbox
        label={FIELD_NAMES.wholly_normal}
        description={
          hasLesion
            ? "Not while it has a lesion among its findings."
            : "Endoloop then also learns the frames that were never displayed as normal, except in flags that you gave no verdict."
        }
        disabled={hasLesion && !values.wholly_normal}
        checked={values.wholly_normal}
        onChange={(event) => change({ wholly_normal: event.target.checked })}
      />
    </>
  );
}
