import { Alert, Button, Group, PasswordInput, Stack } from "@mantine/core";
import { isNotEmpty, useForm } from "@mantine/form";

import { Page, Section } from "@/shared/ui/Page";
import { Refusal } from "@/shared/ui/Refusal";
import { useUser } from "@/shared/session";

import { useChangePassword } from "./api";
import { NEW_PASSWORD_RULES, NewPasswordInputs } from "./NewPasswordInputs";
import { Tokens } from "./Tokens";

export function AccountPage() {
  const { name, username } = useUser();
  return (
    <Page
      narrow
      title="Account"
      description={`Signed in as ${name}, with the username ${username}. Names and roles are changed by admins.`}
    >
      <Section title="Password" description="Changing it signs you out everywhere else.">
        <PasswordForm username={username} />
      </Section>
      <Section
        title="API tokens"
        description="With a token, a script can do what you can, except manage accounts and tokens or sign a report."
      >
        <Tokens />
      </Section>
    </Page>
  );
}

function PasswordForm({ username }: { username: string }) {
  const change = useChangePassword();
  const form = useForm({
    initialValues: { current_password: "", password: "", repeated: "" },
    validate: { current_password: isNotEmpty("Enter your password."), ...NEW_PASSWORD_RULES },
  });
  const submit = form.onSubmit(({ current_password, password }) =>
    change.mutate({ current_password, password }, { onSuccess: form.reset }),
  );
  return (
    <form onSubmit={submit}>
      {/* Tells a password manager whose password this is. */}
      <input autoComplete="username" value={username} readOnly hidden />
      <Stack maw={380}>
        <PasswordInput
          label="Current password"
          autoComplete="current-password"
          {...form.getInputProps("current_password")}
        />
        <NewPasswordInputs label="New password" field={form.getInputProps} />
        <Refusal error={change.error} />
        {change.isSuccess && !form.isDirty() && <Alert>Your password has been changed.</Alert>}
        <Group>
          <Button type="submit" loading={change.isPending}>
            Change password
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
