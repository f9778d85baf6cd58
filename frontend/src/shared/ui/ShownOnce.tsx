import { Button, CopyButton, Group, Stack, Text, TextInput } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  label: string;
  noun: string;
  value: string;
  onClose: () => void;
  children: ReactNode;
}

/** A secret that the server does not keep, for copying before its dialog closes. */
export function ShownOnce({ label, noun, value, onClose, children }: Props) {
  return (
    <Stack>
      <Text size="sm">{children}</Text>
      <TextInput
        aria-label={label}
        value={value}
        readOnly
        onFocus={(event) => event.target.select()}
      />
      <Group justify="end" gap="xs">
        <Button variant="default" onClick={onClose}>
          Done
        </Button>
        {/* Over plain HTTP, browsers offer no clipboard. */}
        {window.isSecureContext && (
          <CopyButton value={value}>
            {({ copied, copy }) => (
              <Button onClick={copy}>{copied ? "Copied" : `Copy ${noun}`}</Button>
            )}
          </CopyButton>
        )}
      </Group>
    </Stack>
  );
}
