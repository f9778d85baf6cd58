import { Accordion, Checkbox, Group, NativeSelect } from "@mantine/core";

import type { Schemas } from "@/api/client";

import { type Choice, CHOICES } from "./architecture";

interface Props {
  value: Schemas["GraphOptions-Input"];
  onChange: (options: Schemas["GraphOptions-Input"]) => void;
}

export function ArchitectureInput({ value, onChange }: Props) {
  const hasGraph = value.layers !== 0;
  const isChanged = Object.values(value).some((option) => option !== null);
  const select = (choice: Choice, label: string, enabled: boolean) => (
    <NativeSelect
      label={label}
      w={180}
      disabled={!enabled}
      data={[
        { value: "", label: "Default" },
        ...Object.entries(CHOICES[choice]).map(([option, name]) => ({
          value: option,
          label: name,
        })),
      ]}
      value={value[choice] ?? ""}
      onChange={(event) => onChange({ ...value, [choice]: event.target.value || null })}
    />
  );
  return (
    <Accordion variant="contained" chevronPosition="left" w="100%">
      <Accordion.Item value="advanced">
        <Accordion.Control fz="sm">
          Advanced: the network’s design{isChanged && " (changed)"}
        </Accordion.Control>
        <Accordion.Panel>
          <Group align="end">
            {select("labels", "Learn from", true)}
            {select("aggregation", "Aggregation", hasGraph)}
            {select("edges", "Edges", hasGraph)}
            {select("readout", "Readout", true)}
            <Checkbox
              label="No graph"
              description="Each frame goes to the readout on its own."
              checked={!hasGraph}
              onChange={(event) => onChange({ ...value, layers: event.target.checked ? 0 : null })}
            />
          </Group>
        </Accordion.Panel>
      </Accordion.Item>
    </Accordion>
  );
}
