import { Alert, Button, Group, PasswordInput, Stack } from "@mantine/core";
import { isNotEmpty, useForm } from "@mantine/form";

import { Page, Section } from "@/shared/ui/Page";
import { Refusal } from "@/shared/ui/Refusal";
import { useUser } from "@/shared/session";
import { useSignInMethods } from "@/shared/signInMethods";

import { useChangePassword } from "./api";
import { MailSection } from "./MailSection";
import { NEW_PASSWORD_RULES, NewPasswordInputs } from "./NewPasswordInputs";
import { LinkForm } from "./sign-on/LinkForm";
import { Tokens } from "./Tokens";

export function AccountPage() {
  const { name, username, has_password, has_sign_on } = useUser();
  const methods = useSignInMethods().data;
  const provider = methods?.provider;
  const signsOn = provider && has_sign_on;
  return (
    <Page
      narrow
      title="Account"
      description={`Signed in as ${name}, with the username ${username}. ${signsOn ? `You sign in with ${provider}, whose groups set your role.` : "Names and roles are changed by admins."}`}
    >
      {provider && methods.has_passwords && has_password && (
        <Section
          title="Single sign-on"
          description={`Link this account to sign in with ${provider} from now on. Your work stays, your groups set your role, and your Endoloop password ends.`}
        >
          <LinkForm />
        </Section>
      )}
      {has_password && (
        <Section title="Password" description="Changing it signs you out everywhere else.">
          <PasswordForm username={username} />
        </Section>
      )}
      <MailSection />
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
