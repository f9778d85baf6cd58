import { Alert, Button, Stack, Text } from "@mantine/core";

import { Refusal } from "@/shared/ui/Refusal";

import type { Draft } from "./useDraft";

const reveal = (notice: HTMLElement | null) => void notice?.scrollIntoView({ block: "nearest" });

/** Why a draft was not saved and, if it was stale, the way forward. */
export function DraftRefusal({ draft }: { draft: Pick<Draft, "error" | "overruled" | "discard"> }) {
  if (!draft.overruled) return <Refusal error={draft.error} />;
  const theirs = draft.overruled.map((value) => `“${String(value)}”`).join(" and ");
  return (
    <Alert ref={reveal} color="yellow" title="Not saved: this was changed elsewhere meanwhile">
      <Stack gap="xs" align="start">
        <Text size="sm" style={{ overflowWrap: "anywhere" }}>
          Those changes are now shown together with yours. Check them, and save again.
          {theirs && ` Yours would replace ${theirs}.`}
        </Text>
        <Button size="compact-sm" variant="default" onClick={draft.discard}>
          Discard my changes
        </Button>
      </Stack>
    </Alert>
  );
}
