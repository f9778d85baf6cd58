import { CloseButton, Group, Text } from "@mantine/core";
import { KeyButton } from "@/shared/keys/KeyButton";
import { Section } from "@/shared/ui/Page";
import type { Viewer } from "./MaskEditor";
import { NEW_REGION } from "./regions";
import type { RegionsProps } from "./Regions";

export function RegionList({ regions, onChange, video }: RegionsProps & Pick<Viewer, "video">) {
  const [width, height] = [video.width ?? 0, video.height ?? 0];
  return (
    <Section title="Regions" description="Black in every frame. Drag over a name to cover it.">
      {regions.map(({ left, top, right, bottom }, place) => (
        <Group key={place} gap="xs" wrap="nowrap">
          <Text size="sm">Region {place + 1}</Text>
          <Text size="sm" c="dimmed" flex={1}>
            {Math.round((right - left) * width)} × {Math.round((bottom - top) * height)} pixels
          </Text>
          <CloseButton
            aria-label={`Remove region ${place + 1}`}
            onClick={() => onChange(regions.toSpliced(place, 1))}
          />
        </Group>
      ))}
      <Group>
        <KeyButton shortcut="R" onClick={() => onChange([...regions, NEW_REGION])}>
          Add a region
        </KeyButton>
      </Group>
      {regions.length > 0 && (
        <Text size="xs" c="dimmed">
          Drag a region to move it, or a corner to resize it.
        </Text>
      )}
    </Section>
  );
}
