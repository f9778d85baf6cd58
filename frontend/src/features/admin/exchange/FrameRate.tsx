import { Group, Radio, Text } from "@mantine/core";
import { useState } from "react";

import { NumberField } from "@/shared/forms/NumberField";
import type { ImportQuestion } from "@/shared/kinds";
import { Section } from "@/shared/ui/Page";

const isRate = (value: number) => value >= 0.001 && value <= 1000;

export function FrameRate({ preview, choices, choose }: ImportQuestion) {
  const [rate, setRate] = useState(25);
  const fps = choices.fps ?? preview.fps;
  const chooseRate = (value: number) => {
    setRate(value);
    choose({ fps: isRate(value) ? value : null });
  };
  return (
    <Section
      title="Frame rate"
      description="The files count frames, and do not say at what rate. At a wrong one, every label lands at the wrong time."
    >
      <Radio
        label="They count each video’s own frames"
        description={!choices.fps && fps === "own" && "Their lengths are those of the videos."}
        checked={fps === "own"}
        onChange={() => choose({ fps: "own" })}
      />
      <Group gap="xs">
        <Radio
          label="They were made at"
          checked={typeof fps === "number"}
          onChange={() => chooseRate(isRate(rate) ? rate : 25)}
        />
        <NumberField
          aria-label="Frames a second"
          w={90}
          size="xs"
          hasDecimals
          value={rate}
          error={!isRate(rate)}
          onChange={chooseRate}
        />
        <Text size="sm">
          frames a second. Cholec80 has 25, and Label Studio 24 unless set otherwise.
        </Text>
      </Group>
    </Section>
  );
}
