import { Stack, Text } from "@mantine/core";
import { Dropzone } from "@mantine/dropzone";
import { IconFileImport } from "@tabler/icons-react";

import { useKind } from "@/shared/kinds";
import { Section } from "@/shared/ui/Page";
import { Refusal } from "@/shared/ui/Refusal";

import type { useDraftImport } from "./api";

export function FilePicker({ drafting }: { drafting: ReturnType<typeof useDraftImport> }) {
  return (
    <Section title="Import" description="You see what would change before anything does.">
      <Dropzone
        onDrop={(files) => drafting.mutate(files)}
        loading={drafting.isPending}
        inputProps={{ "aria-label": "Label files" }}
      >
        <Stack align="center" gap={4} py="sm" ta="center">
          <IconFileImport size={28} stroke={1.5} />
          <Text>Drop label files here, or click to choose them</Text>
          <Text size="sm" c="dimmed">
            {useKind().exchange.formats}
          </Text>
        </Stack>
      </Dropzone>
      <Refusal error={drafting.error} />
    </Section>
  );
}
