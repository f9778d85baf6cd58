import { Text } from "@mantine/core";

/** A name or code in a table, where a long one must not push the other columns out. */
export function Name({ children, maw = 160 }: { children: string; maw?: number }) {
  return (
    <Text inherit maw={maw} lineClamp={2} title={children}>
      {children}
    </Text>
  );
}
