import { Button, Checkbox, Divider, Group, NativeSelect, Stack, TextInput } from "@mantine/core";
import { isNotEmpty } from "@mantine/form";

import type { Schemas } from "@/api/client";
import { DraftRefusal } from "@/shared/forms/DraftRefusal";
import { useDraft } from "@/shared/forms/useDraft";
import { Section } from "@/shared/ui/Page";
import { useProject, useRefreshProject } from "@/shared/project";

import { addFindingType, changeFindingType } from "./api";

const KINDS: Record<Schemas["FindingType"]["kind"], string> = {
  lesion: "Lesion",
  landmark: "Landmark",
  normal: "Normal",
  not_assessable: "Not assessable",
};

const UNNAMED: Schemas["FindingType"] = {
  id: 0,
  revision: 0,
  name: "",
  kind: "lesion",
  retired: false,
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
  const project = useProject();
  const draft = useDraft({
    row: type ?? UNNAMED,
    valuesOf: ({ name, kind, retired }) => ({ name, kind, retired }),
    rules: { name: isNotEmpty("Name the type.") },
    save: ({ values, revision }) =>
      type
        ? changeFindingType(project.id, type.id, values, revision)
        : addFindingType(project.id, values),
    refresh: useRefreshProject(),
  });
  return (
    <form aria-label={type?.name ?? "New type"} onSubmit={draft.submit()}>
      <Stack gap="xs">
        <Group gap="sm" align="start" wrap="nowrap">
          <TextInput
            aria-label="Name"
            placeholder={type ? undefined : "Another type"}
            flex={1}
            {...draft.field("name")}
          />
          <NativeSelect
            aria-label="Kind"
            w={160}
            data={Object.entries(KINDS).map(([value, label]) => ({ value, label }))}
            {...draft.field("kind")}
          />
          {type && (
            <Checkbox
              label="Retired"
              w={88}
              mt={8}
              {...draft.field("retired", { type: "checkbox" })}
            />
          )}
          <Button
            type="submit"
            w={type ? 80 : 180}
            disabled={!draft.isChanged}
            loading={draft.isSaving}
          >
            {type ? "Save" : "Add type"}
          </Button>
        </Group>
        <DraftRefusal draft={draft} />
      </Stack>
    </form>
  );
}
