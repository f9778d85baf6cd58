import { Text } from "@mantine/core";

import type { Schemas } from "@/api/client";

/** Of a video that has a pseudonym. The server tells only admins. */
export function OriginalName({ video: { original_name } }: { video: Schemas["Video"] }) {
  if (!original_name) return null;
  return (
    <Text size="xs" c="dimmed" maw={180} truncate title={`${original_name} (only admins see this)`}>
      {original_name}
    </Text>
  );
}
