import { Group, Radio, Stack } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { plural, roughly } from "@/shared/format";
import { NumberField } from "@/shared/forms/NumberField";
import { isBetween } from "@/shared/forms/numbers";

export type Depth = NonNullable<Schemas["NewRound"]["depth"]>;

interface Props {
  depth: Depth;
  epochs: number;
  estimate?: Schemas["Estimate"];
  onDepth: (depth: Depth) => void;
  onEpochs: (epochs: number) => void;
}

export const epochsFault = isBetween(1, 1000);

const taking = (seconds?: number | null) => (seconds ? ` Takes ${roughly(seconds)}.` : "");

const quickWork = (unencoded?: number) =>
  unencoded
    ? `Encodes ${plural(unencoded, "video")} with the project’s encoder first, then learns from the frames.`
    : "Learns from the frames as they are already encoded.";

export function DepthInput({ depth, epochs, estimate, onDepth, onEpochs }: Props) {
  return (
    <Group align="end" gap="xl">
      <Radio.Group aria-label="Depth" value={depth} onChange={(value) => onDepth(value as Depth)}>
        <Stack gap="xs">
          <Radio
            value="quick"
            label="Quick"
            description={`${quickWork(estimate?.unencoded_videos)}${taking(estimate?.quick_s)}`}
          />
          <Radio
            value="thorough"
            label="Thorough"
            description={`Fine-tunes the encoder too, and encodes every video again.${taking(estimate?.thorough_s)}`}
          />
        </Stack>
      </Radio.Group>
      {(depth === "thorough" || epochsFault(epochs)) && (
        <NumberField
          label="Epochs"
          styles={{ wrapper: { width: 90 } }}
          value={epochs}
          error={epochsFault(epochs)}
          onChange={onEpochs}
        />
      )}
    </Group>
  );
}
