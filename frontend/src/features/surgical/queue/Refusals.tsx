import { Alert, Text } from "@mantine/core";
import type { Refusal } from "./outbox";
import { describeRefusal } from "./wording";

export function Refusals(props: { refusals: readonly Refusal[]; onDismiss: () => void }) {
  if (props.refusals.length === 0) return null;
  return (
    <Alert color="red" py="xs" withCloseButton closeButtonLabel="Dismiss" onClose={props.onDismiss}>
      {props.refusals.map((refusal) => (
        <Text key={refusal.change.kind + refusal.change.answer.key} size="sm">
          {describeRefusal(refusal)}
        </Text>
      ))}
    </Alert>
  );
}
