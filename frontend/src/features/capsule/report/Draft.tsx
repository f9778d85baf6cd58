import { Alert, Group, List, Text } from "@mantine/core";

import { DialogButton } from "@/shared/DialogButton";
import { Section } from "@/shared/Page";
import { Refusal } from "@/shared/Refusal";
import { useUser } from "@/shared/session";

import type { OfReport } from "./api";
import { AssessmentFields } from "./AssessmentFields";
import { SignForm } from "./SignForm";
import { useAssessment } from "./useAssessment";

export function Draft({ videoId, state }: OfReport) {
  const { report } = state;
  const drafting = useAssessment(videoId, report.assessment);
  const { isSaved, isHeldUp, refusal } = drafting;
  const signer = useUser().role === "physician" ? [] : ["Only a physician can sign."];
  const obstacles = [...state.obstacles, ...signer];
  const waiting = isHeldUp ? "Not saved yet: kept on this computer" : "Saving…";
  return (
    <Section title={report.version > 1 ? `Amendment: version ${report.version}` : "Assessment"}>
      <AssessmentFields report={report} drafting={drafting} />
      <Refusal error={refusal} />
      <Group justify="space-between" wrap="nowrap">
        <Text component="output" size="sm" c={isHeldUp ? "yellow" : "dimmed"}>
          {isSaved ? "All saved" : waiting}
        </Text>
        <DialogButton label="Sign report" flex="none" disabled={!isSaved || obstacles.length > 0}>
          {(close) => <SignForm videoId={videoId} state={state} onClose={close} />}
        </DialogButton>
      </Group>
      {obstacles.length > 0 && (
        <Alert color="gray" role="status" title="Before signing" py="xs">
          <List size="sm">
            {obstacles.map((obstacle) => (
              <List.Item key={obstacle}>{obstacle}</List.Item>
            ))}
          </List>
        </Alert>
      )}
    </Section>
  );
}
