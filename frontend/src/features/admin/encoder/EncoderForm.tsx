import {
  Accordion,
  Button,
  NativeSelect,
  Radio,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
} from "@mantine/core";
import { useState } from "react";

import type { Schemas } from "@/api/client";
import { DraftRefusal } from "@/shared/forms/DraftRefusal";
import { useDraft } from "@/shared/forms/useDraft";
import { useProject, useRefreshProject } from "@/shared/project";
import { DialogActions } from "@/shared/ui/DialogButton";

import { changeEncoder } from "./api";

const OTHER = "other";
const PRECISIONS = [{ value: "auto", label: "Automatic" }, "int8", "bfloat16", "float32"];
const ADVANCED = {
  size: { label: "Size in pixels", example: "224 × 224" },
  layer: { label: "Last layer", example: "9" },
  mean: { label: "Mean of each colour", example: "0.485, 0.456, 0.406" },
  std: { label: "Standard deviation", example: "0.229, 0.224, 0.225" },
};

/** Null for a field that was left empty. */
const numbersIn = (text: string) =>
  text.trim()
    ? text
        .trim()
        .split(/[\s,×x]+/)
        .map(Number)
    : null;

const isLike = (example: string) => (text: string) => {
  const [numbers, due] = [numbersIn(text), numbersIn(example) ?? []];
  const isValid = due.every(Number.isInteger) ? Number.isInteger : Number.isFinite;
  return !numbers || (numbers.length === due.length && numbers.every(isValid))
    ? null
    : `Such as ${example}.`;
};

const advancedOf = (encoder?: Schemas["Encoder"]) => ({
  size: encoder?.size?.join(" × ") ?? "",
  layer: String(encoder?.layer ?? ""),
  mean: encoder?.mean?.join(", ") ?? "",
  std: encoder?.std?.join(", ") ?? "",
});

interface Props {
  state: Schemas["ProjectEncoder"];
  onClose: () => void;
}

export function EncoderForm({ state, onClose }: Props) {
  const project = useProject();
  const isKnown = (name: string) => state.known.some((each) => each.name === name);
  // A failed attempt is offered again, to be corrected.
  const [start] = useState(state.trial?.encoder ?? state.current);
  const { name, architecture } = start;
  const isAdjusted = Object.values(advancedOf(start)).some(Boolean);
  const draft = useDraft({
    row: state,
    valuesOf: () => ({
      choice: isKnown(name) ? name : OTHER,
      name: isKnown(name) ? "" : name,
      architecture: architecture ?? "",
      ...advancedOf(start),
      precision: "auto" as Schemas["Encoder"]["precision"],
    }),
    rules: Object.fromEntries(
      Object.entries(ADVANCED).map(([field, { example }]) => [field, isLike(example)]),
    ),
    save: async ({ values, revision }) => {
      const own = { name: values.name, architecture: values.architecture.trim() || null };
      const encoder = {
        ...(values.choice === OTHER ? own : { name: values.choice }),
        size: numbersIn(values.size),
        layer: numbersIn(values.layer)?.[0],
        mean: numbersIn(values.mean),
        std: numbersIn(values.std),
        precision: values.precision,
      };
      await changeEncoder(project.id, encoder, revision);
    },
    refresh: useRefreshProject(),
  });
  return (
    <form onSubmit={draft.submit(() => draft.save({ onSuccess: onClose }))}>
      <Stack>
        <Radio.Group
          aria-label="Encoder"
          value={draft.values.choice}
          onChange={(choice) => draft.set({ choice, ...advancedOf() })}
        >
          <Stack gap="xs">
            {state.known.map((each) => (
              <Radio key={each.name} value={each.name} label={each.label} description={each.note} />
            ))}
            <Radio value={OTHER} label="Another" description="Such as one trained on endoscopy." />
          </Stack>
        </Radio.Group>
        {draft.values.choice === OTHER && (
          <>
            <TextInput
              required
              label="Name or path"
              description="A timm or hf-hub: name, or a folder or .pth file on the server."
              {...draft.field("name")}
            />
            <TextInput
              label="Architecture"
              description="For a file of weights: its timm name, such as resnet50."
              {...draft.field("architecture")}
            />
          </>
        )}
        <Accordion
          variant="contained"
          chevronPosition="left"
          defaultValue={isAdjusted ? "advanced" : null}
        >
          <Accordion.Item value="advanced">
            <Accordion.Control fz="sm">Size, layer, normalisation and precision</Accordion.Control>
            <Accordion.Panel>
              <SimpleGrid cols={2}>
                {Object.entries(ADVANCED).map(([field, { label }]) => (
                  <TextInput
                    key={field}
                    label={label}
                    placeholder="Automatic"
                    {...draft.field(field)}
                  />
                ))}
                <NativeSelect label="Precision" data={PRECISIONS} {...draft.field("precision")} />
              </SimpleGrid>
            </Accordion.Panel>
          </Accordion.Item>
        </Accordion>
        <Text size="sm" c="dimmed">
          The next round uses it. Until then, the active model goes on with its own encoder.
        </Text>
        <DraftRefusal draft={draft} />
        <DialogActions onCancel={onClose}>
          <Button type="submit" loading={draft.isSaving}>
            Use this encoder
          </Button>
        </DialogActions>
      </Stack>
    </form>
  );
}
