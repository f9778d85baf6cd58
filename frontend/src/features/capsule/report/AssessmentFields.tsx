import { Checkbox, Group, Radio, Textarea } from "@mantine/core";

import type { Schemas } from "@/api/client";

import type { Drafting } from "./useAssessment";

const LONGEST_TEXT = 10_000;
const COMPLETENESS = { complete: "Caecum reached", incomplete: "Caecum not reached" };
const CLEANLINESS = { excellent: "Excellent", good: "Good", fair: "Fair", poor: "Poor" };

interface Props {
  report: Schemas["Report"];
  drafting: Drafting;
}

export function AssessmentFields({ report, drafting: { values, change } }: Props) {
  const text = (name: "indication" | "conclusion" | "amendment_reason") => ({
    autosize: true,
    maxLength: LONGEST_TEXT,
    value: values[name],
    onChange: (event: { target: { value: string } }) => change({ [name]: event.target.value }),
  });
  const choice = (name: "completeness" | "cleanliness", options: Record<string, string>) => ({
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
      {report.version > 1 && (
        <Textarea label="Reason for amendment" {...text("amendment_reason")} />
      )}
      <Textarea label="Indication" {...text("indication")} />
      <Radio.Group label="Completeness" {...choice("completeness", COMPLETENESS)} />
      <Radio.Group label="Cleanliness" {...choice("cleanliness", CLEANLINESS)} />
      <Textarea label="Conclusion" minRows={4} {...text("conclusion")} />
      <Checkbox
        label="The study is wholly normal"
        description={
          hasLesion
            ? "Not while it has a lesion among its findings."
            : "Endoloop then learns every frame as normal, even those never displayed. Otherwise it learns only from those that were."
        }
        disabled={hasLesion && !values.wholly_normal}
        checked={values.wholly_normal}
        onChange={(event) => change({ wholly_normal: event.target.checked })}
      />
    </>
  );
}
