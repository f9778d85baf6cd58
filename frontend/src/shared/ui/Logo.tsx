import { Group, Text } from "@mantine/core";
import logo from "./logo.svg";

export function Logo({ className }: { className?: string }) {
  return (
    <Group gap={8} wrap="nowrap" className={className}>
      <img src={logo} alt="" width={24} height={24} />
      <Text fw={650} size="lg" c="bright">
        Endoloop
      </Text>
    </Group>
  );
}
