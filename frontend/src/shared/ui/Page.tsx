import { Box, Container, Group, Paper, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  title: string;
  description?: ReactNode;
  children: ReactNode;
}

export function Page(props: Props & { actions?: ReactNode; narrow?: boolean }) {
  return (
    <Container size={props.narrow ? 920 : 1320} p="lg">
      <Stack>
        <Group justify="space-between" wrap="nowrap">
          <Box miw={0}>
            <Title order={1} size="h3">
              {props.title}
            </Title>
            <Description>{props.description}</Description>
          </Box>
          <Group gap="xs" flex="none">
            {props.actions}
          </Group>
        </Group>
        {props.children}
      </Stack>
    </Container>
  );
}

export function Section({ title, description, children }: Props) {
  return (
    <Paper component="section" aria-label={title} withBorder p="md">
      <Title order={2} size="h5">
        {title}
      </Title>
      <Description>{description}</Description>
      <Stack mt="sm">{children}</Stack>
    </Paper>
  );
}

function Description({ children }: { children: ReactNode }) {
  return (
    <Text size="sm" c="dimmed">
      {children}
    </Text>
  );
}
