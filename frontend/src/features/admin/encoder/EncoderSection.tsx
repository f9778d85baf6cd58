import { Alert, Box, Group, Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { JobProgress } from "@/shared/jobs/JobProgress";
import { NoWorkerWarning } from "@/shared/jobs/NoWorkerWarning";
import { DialogButton } from "@/shared/ui/DialogButton";
import { Loaded } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Page";

import { useEncoder } from "./api";
import { EncoderComparison } from "./EncoderComparison";
import { EncoderForm } from "./EncoderForm";
import { detailsOf } from "./wording";

export function EncoderSection() {
  return (
    <Section
      title="Encoder"
      description="The pretrained network that turns each frame into the numbers that models learn from."
    >
      <Loaded query={useEncoder()}>
        {(state) => (
          <>
            <Group justify="space-between" wrap="nowrap">
              <Box miw={0} style={{ overflowWrap: "anywhere" }}>
                <Text fw={600}>{state.current.label}</Text>
                <Text size="sm" c="dimmed">
                  {detailsOf(state.current)}
                </Text>
              </Box>
              <DialogButton label="Change the encoder" variant="default" flex="none">
                {(close) => <EncoderForm state={state} onClose={close} />}
              </DialogButton>
            </Group>
            {state.trial && <Trial {...state.trial} />}
            <EncoderComparison state={state} />
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Trial({ encoder, job }: Schemas["EncoderTrial"]) {
  if (job.state === "failed") {
    return (
      <Alert color="red" title={`${encoder.label} cannot be used, so nothing was changed`}>
        <Text size="sm" style={{ overflowWrap: "anywhere" }}>
          {job.failure}
        </Text>
      </Alert>
    );
  }
  return (
    <>
      <Text size="sm">{encoder.label} becomes the project’s encoder once a worker has run it.</Text>
      <JobProgress job={job} />
      <NoWorkerWarning kinds={[job.kind]} />
    </>
  );
}
