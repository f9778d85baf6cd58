import { Button, Stack, TextInput } from "@mantine/core";
import { isNotEmpty, useForm } from "@mantine/form";

import type { Schemas } from "@/api/client";
import { DialogActions } from "@/shared/ui/DialogButton";
import { Refusal } from "@/shared/ui/Refusal";

import { useCreateUser } from "./api";
import { OneTimeLink } from "./OneTimeLink";
import { RoleInput } from "./RoleInput";

export function NewPersonForm({ onClose }: { onClose: () => void }) {
  const create = useCreateUser();
  const form = useForm<Schemas["NewUser"]>({
    initialValues: { name: "", username: "", role: "surgeon" },
    validate: { name: isNotEmpty("Enter a name."), username: isNotEmpty("Enter a username.") },
  });
  if (create.data) return <OneTimeLink link={create.data} onClose={onClose} />;
  return (
    <form onSubmit={form.onSubmit((user) => create.mutate(user))}>
      <Stack>
        <TextInput label="Full name" data-autofocus {...form.getInputProps("name")} />
        <TextInput label="Username" autoComplete="off" {...form.getInputProps("username")} />
        <RoleInput {...form.getInputProps("role")} />
        <Refusal error={create.error} />
        <DialogActions onCancel={onClose}>
          <Button type="submit" loading={create.isPending}>
            Create account
          </Button>
        </DialogActions>
      </Stack>
    </form>
  );
}
