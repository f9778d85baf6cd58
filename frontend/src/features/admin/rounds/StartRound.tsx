import { Alert, Button, Checkbox, Group, NumberInput } from "@mantine/core";
import { isInRange, useForm } from "@mantine/form";
import { IconInfoCircle, IconPlayerPlay } from "@tabler/icons-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import type { Schemas } from "@/api/client";
import { isUnfinished } from "@/shared/jobs/api";
import { Section } from "@/shared/Page";
import { useProject } from "@/shared/project";
import { Refusal } from "@/shared/Refusal";
import { ListLink } from "@/shared/videos/ListLink";
import { useEstimate, useReadiness, useStartRound } from "./api";
import { ArchitectureInput } from "./ArchitectureInput";
import { ConfirmThorough } from "./ConfirmThorough";
import { type Depth, DepthInput } from "./DepthInput";
import { PICKING } from "./picking";

const PURPOSE = {
  surgical:
    "Retrains on every label so far, pre-labels the operations, and renews the questions for unfinished ones. Labelling goes on meanwhile.",
  capsule:
    "Retrains on every verdict so far, and reads the studies again. One in review keeps its flags until its physician accepts the new ones.",
};

export function StartRound({ last }: { last?: Schemas["Round"] }) {
  const busy = !!last && isUnfinished(last.job);
  const { kind, strategy } = useProject();
  const navigate = useNavigate();
  const missing = useReadiness().data?.missing;
  const start = useStartRound();
  const form = useForm({
    initialValues: {
      depth: "quick" as Depth,
      epochs: last?.epochs ?? 25,
      budget: 20,
      avoid_overlap: true,
      sensitivity: Math.round((last?.sensitivity ?? 0.9) * 100),
      architecture: {} as Schemas["GraphOptions-Input"],
    },
    validate: {
      budget: isInRange({ min: 1, max: 100_000 }, "From 1 to 100,000."),
      sensitivity: isInRange({ min: 1, max: 100 }, "From 1 to 100."),
    },
  });
  const { depth, epochs } = form.values;
  const estimate = useEstimate(epochs).data;
  const [isConfirming, setIsConfirming] = useState(false);

  function startRound() {
    setIsConfirming(false);
    start.mutate(
      { ...form.values, sensitivity: form.values.sensitivity / 100 },
      { onSuccess: ({ id }) => void navigate(String(id)) },
    );
  }
  const submit = form.onSubmit(() => (depth === "quick" ? startRound() : setIsConfirming(true)));
  return (
    <form onSubmit={submit}>
      <Section title="Next round" description={PURPOSE[kind]}>
        {missing ? (
          <Alert color="blue" icon={<IconInfoCircle />} title="Not enough to learn from yet">
            {missing}
            <Group gap="xs" mt="xs">
              <ListLink />
              <Button component={Link} to="../exchange" relative="path" variant="default">
                Import labels
              </Button>
            </Group>
          </Alert>
        ) : (
          <Refusal error={start.error} />
        )}
        <DepthInput
          {...{ depth, epochs, estimate }}
          onDepth={(value) => form.setFieldValue("depth", value)}
          onEpochs={(value) => form.setFieldValue("epochs", value)}
        />
        <Group align="end" gap="xl">
          {kind === "surgical" && PICKING[strategy] && (
            <>
              <NumberInput
                label="Clips to queue"
                w={140}
                allowDecimal={false}
                {...form.getInputProps("budget")}
              />
              {PICKING[strategy].avoidsOverlap && (
                <Checkbox
                  label="Leave out overlapping clips"
                  description="Skips a clip that overlaps one picked or answered."
                  {...form.getInputProps("avoid_overlap", { type: "checkbox" })}
                />
              )}
            </>
          )}
          {kind === "capsule" && (
            <NumberInput
              label="Target sensitivity"
              description="The share of validation findings to flag. A higher one means more flags to read."
              suffix="%"
              allowDecimal={false}
              allowNegative={false}
              styles={{ wrapper: { width: 120 } }}
              {...form.getInputProps("sensitivity")}
            />
          )}
          <Button
            type="submit"
            ml="auto"
            leftSection={<IconPlayerPlay size={16} />}
            disabled={busy || !!missing}
            loading={start.isPending}
          >
            {busy ? "A round is under way" : "Start round"}
          </Button>
        </Group>
        {kind === "capsule" && (
          <ArchitectureInput
            value={form.values.architecture}
            onChange={(options) => form.setFieldValue("architecture", options)}
          />
        )}
      </Section>
      {isConfirming && (
        <ConfirmThorough
          epochs={epochs}
          onConfirm={startRound}
          onCancel={() => setIsConfirming(false)}
        />
      )}
    </form>
  );
}
