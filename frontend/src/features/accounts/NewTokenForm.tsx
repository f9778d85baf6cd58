import { Button, Code, NativeSelect, Stack, TextInput } from "@mantine/core";
import { isNotEmpty, useForm } from "@mantine/form";

import { DialogActions } from "@/shared/ui/DialogButton";
import { Refusal } from "@/shared/ui/Refusal";
import { ShownOnce } from "@/shared/ui/ShownOnce";

import { useCreateToken } from "./api";

const LIFETIMES = [
  { value: "7", label: "In a week" },
  { value: "30", label: "In 30 days" },
  { value: "90", label: "In 90 days" },
  { value: "365", label: "In a year" },
  { value: "", label: "Never" },
];

export function NewTokenForm({ onClose }: { onClose: () => void }) {
  const create = useCreateToken();
  const form = useForm({
    initialValues: { name: "", days: "90" },
    validate: { name: isNotEmpty("Enter a name.") },
  });
  if (create.data) {
    return (
      <ShownOnce noun="token" label="API token" value={create.data.secret} onClose={onClose}>
        Copy the token now: it is not shown again. Send it in the header{" "}
        <Code>Authorization:&nbsp;Bearer&nbsp;…</Code>
      </ShownOnce>
    );
  }
  const submit = form.onSubmit(({ name, days }) =>
    create.mutate({ name, days: Number(days) || null }),
  );
  return (
    <form onSubmit={submit}>
      <Stack>
        <TextInput
          label="Name"
          description="What will use it."
          data-autofocus
          {...form.getInputProps("name")}
        />
        <NativeSelect label="Expires" data={LIFETIMES} {...form.getInputProps("days")} />
        <Refusal error={create.error} />
        <DialogActions onCancel={onClose}>
          <Button type="submit" loading={create.isPending}>
            Create token
          </Button>
        </DialogActions>
      </Stack>
    </form>
  );
}
