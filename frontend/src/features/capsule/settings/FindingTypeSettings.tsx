import { Button, Checkbox, Divider, Group, NativeSelect, Stack, TextInput } from "@mantine/core";
import { isNotEmpty, useForm } from "@mantine/form";

import type { Schemas } from "@/api/client";
import { Section } from "@/shared/Page";
import { useProject } from "@/shared/project";
import { Refusal } from "@/shared/Refusal";

import { useSaveFindingType } from "./api";

const KINDS: Record<Schemas["FindingType"]["kind"], string> = {
  lesion: "Lesion",
  landmark: "Landmark",
  normal: "Normal",
  not_assessable: "Not assessable",
};

export function FindingTypeSettings() {
  return (
    <Section
      title="Finding types"
      description="Only lesions train as abnormal. A retired type is no longer offered, and its findings keep it. Signed reports never change."
    >
      <Stack gap="xs">
        {useProject().finding_types.map((type) => (
          <TypeForm key={type.id} type={type} />
        ))}
      </Stack>
      <Divider />
      <TypeForm />
    </Section>
  );
}

/** Edits `type`, or adds one. */
function TypeForm({ type }: { type?: Schemas["FindingType"] }) {
  const save = useSaveFindingType(type?.id);
  const { name = "", kind = "lesion", retired = false } = type ?? {};
  const form = useForm({
    initialValues: { name, kind, retired },
    validate: { name: isNotEmpty("Name the type.") },
  });
  const submit = form.onSubmit((values) =>
    save.mutate(values, { onSuccess: () => (type ? form.resetDirty(values) : form.reset()) }),
  );
  return (
    <form aria-label={type?.name ?? "New type"} onSubmit={submit}>
      <Stack gap="xs">
        <Group gap="sm" align="start" wrap="nowrap">
          <TextInput
            aria-label="Name"
            placeholder={type ? undefined : "Another type"}
            flex={1}
            {...form.getInputProps("name")}
          />
          <NativeSelect
            aria-label="Kind"
            w={160}
            data={Object.entries(KINDS).map(([value, label]) => ({ value, label }))}
            {...form.getInputProps("kind")}
          />
          {type && (
            <Checkbox
              label="Retired"
              w={88}
              mt={8}
              {...form.getInputProps("retired", { type: "checkbox" })}
            />
          )}
          <Button
            type="submit"
            w={type ? 80 : 180}
            disabled={!form.isDirty()}
            loading={save.isPending}
          >
            {type ? "Save" : "Add type"}
          </Button>
        </Group>
        <Refusal error={save.error} />
      </Stack>
    </form>
  );
}
