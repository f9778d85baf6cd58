import { Paper, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

import { Logo } from "@/shared/ui/Logo";

/** The frame of the pages that come before signing in. */
export function Entrance({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Stack component="main" align="center" justify="center" mih="100dvh" p="md">
      <Logo />
      <Paper withBorder p="xl" w={420} maw="100%">
        <Title order={1} size="h3" mb="md">
          {title}
        </Title>
        {children}
      </Paper>
      <Text size="xs" c="dimmed">
        Research software, not a medical device.
      </Text>
    </Stack>
  );
}
