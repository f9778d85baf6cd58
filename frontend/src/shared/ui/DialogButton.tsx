import { Button, type ButtonProps, Group, Modal } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { ReactNode } from "react";

interface Props extends Omit<ButtonProps, "children"> {
  label: string;
  children: (close: () => void) => ReactNode;
}

/** A button and the dialog that it opens, whose content starts afresh each time. */
export function DialogButton({ label, children, ...button }: Props) {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button onClick={open} {...button}>
        {label}
      </Button>
      <Modal opened={opened} onClose={close} title={label} size={520}>
        {children(close)}
      </Modal>
    </>
  );
}

export function DialogActions({
  onCancel,
  children,
}: {
  onCancel: () => void;
  children: ReactNode;
}) {
  return (
    <Group justify="end" gap="xs">
      <Button variant="default" onClick={onCancel}>
        Cancel
      </Button>
      {children}
    </Group>
  );
}
