import { ActionIcon, Button, Group, Stack, Text } from "@mantine/core";
import { IconArrowDown, IconArrowUp } from "@tabler/icons-react";

import { moment } from "@/shared/format";

import { type Source, titleOf } from "./sources";

interface Props {
  sources: Source[];
  disabled: boolean;
  onReorder: (sources: Source[]) => void;
  onSeparate: (source: Source) => void;
}

/** The files of one video, in the order in which they will play. */
export function Parts({ sources, disabled, onReorder, onSeparate }: Props) {
  return (
    <Stack component="ol" aria-label="Parts" gap={2} my={4} p={0}>
      {sources.map((source, place) => {
        const title = titleOf(source);
        const mover = (label: string, to: number, Icon: typeof IconArrowUp) => (
          <ActionIcon
            variant="subtle"
            color="gray"
            bg="transparent"
            aria-label={`Play ${title} ${label}`}
            disabled={disabled || !sources[to]}
            onClick={() => onReorder(sources.toSpliced(place, 1).toSpliced(to, 0, source))}
          >
            <Icon size={16} />
          </ActionIcon>
        );
        return (
          <Group component="li" key={place} gap="xs" wrap="nowrap">
            <Text size="sm" flex={1} truncate>
              {place + 1}. {title}
            </Text>
            {"file" in source && (
              <Text size="xs" c="dimmed">
                saved {moment(new Date(source.file.lastModified).toISOString())}
              </Text>
            )}
            {mover("earlier", place - 1, IconArrowUp)}
            {mover("later", place + 1, IconArrowDown)}
            <Button
              variant="subtle"
              size="compact-xs"
              aria-label={`Separate ${title}`}
              disabled={disabled}
              onClick={() => onSeparate(source)}
            >
              Separate
            </Button>
          </Group>
        );
      })}
    </Stack>
  );
}
