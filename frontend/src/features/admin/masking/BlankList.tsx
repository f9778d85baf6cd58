import { Anchor, CloseButton, Group, NumberInput } from "@mantine/core";
import { KeyButton } from "@/shared/keys/KeyButton";
import { Section } from "@/shared/Page";
import type { Blank, Draft } from "./useDraft";
import type { Viewer } from "./Workbench";

export function BlankList({ draft, viewer }: { draft: Draft; viewer: Viewer }) {
  return (
    <Section title="Blanks" description="Wholly black, as when the camera is out of the body.">
      {draft.mask.blanks.map((blank, place) => (
        <BlankRow
          key={place}
          name={`blank ${place + 1}`}
          blank={blank}
          viewer={viewer}
          onChange={(changes) => draft.onBlanks.setItem(place, { ...blank, ...changes })}
          onRemove={() => draft.onBlanks.remove(place)}
        />
      ))}
      <Group gap={4}>
        <KeyButton shortcut="I" onClick={() => draft.startBlank(viewer.frame)}>
          From here
        </KeyButton>
        <KeyButton shortcut="O" onClick={() => draft.endBlank(viewer.frame)}>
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
  const end = (which: string, frame: number, onType: (frame: number) => void) => (
    <NumberInput
      aria-label={`${which} frame of ${name}`}
      size="xs"
      flex={1}
      allowDecimal={false}
      allowNegative={false}
      max={viewer.frames - 1}
      error={blank.start_frame >= blank.end_frame}
      value={frame}
      onChange={(typed) => onType(Number(typed))}
      inputWrapperOrder={["input", "description"]}
      description={
        <Anchor component="button" size="xs" onClick={() => viewer.seek(frame)}>
          {which} frame{viewer.clockAt && `, ${viewer.clockAt(frame)}`}
        </Anchor>
      }
    />
  );
  return (
    <Group gap="xs" wrap="nowrap" align="start">
      {end("First", blank.start_frame, (frame) => onChange({ start_frame: frame }))}
      {end("Last", blank.end_frame - 1, (frame) => onChange({ end_frame: frame + 1 }))}
      <CloseButton aria-label={`Remove ${name}`} onClick={onRemove} />
    </Group>
  );
}
