import { Group, NumberInput, Radio, Text } from "@mantine/core";
import { useState } from "react";

import type { ImportQuestion } from "@/shared/kinds";
import { Section } from "@/shared/Page";

const isRate = (value: string | number) => Number(value) >= 0.001 && Number(value) <= 1000;

export function FrameRate({ preview, choices, choose }: ImportQuestion) {
  const [rate, setRate] = useState<string | number>(25);
  const fps = choices.fps ?? preview.fps;
  const chooseRate = (value: string | number) => {
    setRate(value);
    if (isRate(value)) choose({ fps: Number(value) });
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
        <NumberInput
          aria-label="Frames a second"
          w={90}
          size="xs"
          hideControls
          allowNegative={false}
          allowedDecimalSeparators={[".", ","]}
          value={rate}
          error={!isRate(rate)}
          onChange={chooseRate}
          onBlur={() => typeof fps === "number" && setRate(fps)}
        />
        <Text size="sm">
          frames a second. Cholec80 has 25, and Label Studio 24 unless set otherwise.
        </Text>
      </Group>
    </Section>
  );
}
