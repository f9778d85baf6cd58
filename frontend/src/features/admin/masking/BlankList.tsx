import { Anchor, CloseButton, Group } from "@mantine/core";

import { NumberField } from "@/shared/forms/NumberField";
import { KeyButton } from "@/shared/keys/KeyButton";
import { Section } from "@/shared/ui/Page";

import { type Blank, endedAt, faultsOf, startedAt } from "./blanks";
import type { Viewer } from "./MaskEditor";

interface Props {
  blanks: Blank[];
  viewer: Viewer;
  onChange: (blanks: Blank[]) => void;
}

export function BlankList({ blanks, viewer, onChange }: Props) {
  const { frame, frames } = viewer;
  return (
    <Section title="Blanks" description="Wholly black, as when the camera is out of the body.">
      {blanks.map((blank, place) => (
        <BlankRow
          key={place}
          name={`blank ${place + 1}`}
          blank={blank}
          viewer={viewer}
          onChange={(changes) => onChange(blanks.with(place, { ...blank, ...changes }))}
          onRemove={() => onChange(blanks.toSpliced(place, 1))}
        />
      ))}
      <Group gap={4}>
        <KeyButton shortcut="I" onClick={() => onChange(startedAt(blanks, frame, frames))}>
          From here
        </KeyButton>
        <KeyButton shortcut="O" onClick={() => onChange(endedAt(blanks, frame))}>
          Up to here
        </KeyButton>
      </Group>
    </Section>
  );
}

interface RowProps {
  name: string;
  blank: Blank;
  viewer: Viewer;
  onChange: (changes: Partial<Blank>) => void;
  onRemove: () => void;
}

function BlankRow({ name, blank, viewer, onChange, onRemove }: RowProps) {
  const { first, last } = faultsOf(blank, viewer.frames);
  const end = (
    which: string,
    frame: number,
    fault: string | null,
    onType: (frame: number) => void,
  ) => (
    <NumberField
      aria-label={`${which} frame of ${name}`}
      size="xs"
      flex={1}
      error={fault}
      value={frame}
      onChange={onType}
      inputWrapperOrder={["input", "description", "error"]}
      description={
        !fault && (
          <Anchor component="button" size="xs" onClick={() => viewer.seek(frame)}>
            {which} frame{viewer.clockAt && `, ${viewer.clockAt(frame)}`}
          </Anchor>
        )
      }
    />
  );
  return (
    <Group gap="xs" wrap="nowrap" align="start">
      {end("First", blank.start_frame, first, (frame) => onChange({ start_frame: frame }))}
      {end("Last", blank.end_frame - 1, last, (frame) => onChange({ end_frame: frame + 1 }))}
      <CloseButton aria-label={`Remove ${name}`} onClick={onRemove} />
    </Group>
  );
}
