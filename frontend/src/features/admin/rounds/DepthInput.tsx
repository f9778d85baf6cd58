import { Group, NumberInput, Radio, Stack } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { roughly } from "@/shared/format";

export type Depth = Schemas["Round"]["depth"];

interface Props {
  depth: Depth;
  epochs: number;
  estimate?: Schemas["Estimate"];
  onDepth: (depth: Depth) => void;
  onEpochs: (epochs: number) => void;
}

const taking = (seconds?: number | null) => (seconds ? ` Takes ${roughly(seconds)}.` : "");

export function DepthInput({ depth, epochs, estimate, onDepth, onEpochs }: Props) {
  return (
    <Group align="end" gap="xl">
      <Radio.Group aria-label="Depth" value={depth} onChange={(value) => onDepth(value as Depth)}>
        <Stack gap="xs">
          <Radio
            value="quick"
            label="Quick"
            description={`Learns from the frames as they are already encoded.${taking(estimate?.quick_s)}`}
          />
          <Radio
            value="thorough"
            label="Thorough"
            description={`Fine-tunes the encoder too, and encodes every video again.${taking(estimate?.thorough_s)}`}
          />
        </Stack>
      </Radio.Group>
      {depth === "thorough" && (
        <NumberInput
          label="Epochs"
          w={90}
          min={1}
          max={1000}
          clampBehavior="strict"
          allowDecimal={false}
          defaultValue={epochs}
          onChange={(value) => typeof value === "number" && onEpochs(value)}
        />
      )}
    </Group>
  );
}
