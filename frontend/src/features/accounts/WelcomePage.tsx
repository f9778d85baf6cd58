import { Button, Divider, Stack, Text, TextInput } from "@mantine/core";
import { isNotEmpty, useForm } from "@mantine/form";
import { Link, useParams } from "react-router";

import { ApiError, type Schemas } from "@/api/client";
import { useSignInMethods } from "@/shared/signInMethods";
import { Loaded } from "@/shared/ui/Loaded";
import { Refusal } from "@/shared/ui/Refusal";

import { useAcceptInvitation, useInvitation } from "./api";
import { Entrance } from "./Entrance";
import { NEW_PASSWORD_RULES, NewPasswordInputs } from "./NewPasswordInputs";
import { SignOnButton } from "./sign-on/SignOnButton";

export function WelcomePage() {
  const { token = "" } = useParams();
  const invitation = useInvitation(token);
  if (invitation.error instanceof ApiError && invitation.error.status === 404) {
    return (
      <Entrance title="This link no longer works">
        <Text c="dimmed">{invitation.error.message}</Text>
        <Button component={Link} to="/" variant="default" mt="md" fullWidth>
          Go to sign-in
        </Button>
      </Entrance>
    );
  }
  return (
    <Loaded query={invitation}>
      {({ user, takes_password, takes_sign_on }) => (
        <Entrance title={user ? `Welcome, ${user.name}` : "Create the first admin"}>
          <Stack>
            {takes_sign_on && <Linking token={token} />}
            {takes_sign_on && takes_password && <Divider label="or" />}
            {takes_password && <PasswordForm token={token} user={user} />}
          </Stack>
        </Entrance>
      )}
    </Loaded>
  );
}

function Linking({ token }: { token: string }) {
  const provider = useSignInMethods().data?.provider;
  return (
    <SignOnButton purpose={{ invitation: token }}>
      Continue{provider && ` with ${provider}`}
    </SignOnButton>
  );
}

/** Without a `user`, the link creates the first admin. */
function PasswordForm({ token, user }: { token: string; user: Schemas["User"] | null }) {
  const accept = useAcceptInvitation(token);
  const form = useForm({
    initialValues: {
      name: user?.name ?? "",
      username: user?.username ?? "",
      password: "",
      repeated: "",
    },
    validate: {
      name: isNotEmpty("Enter your name."),
      username: isNotEmpty("Choose a username."),
      ...NEW_PASSWORD_RULES,
    },
  });
  const submit = form.onSubmit(({ name, username, password }) =>
    accept.mutate(user ? { password } : { name, username, password }),
  );
  return (
    <form onSubmit={submit}>
      <Stack>
        {!user && <TextInput label="Your name" autoFocus {...form.getInputProps("name")} />}
        <TextInput
          label="Username"
          autoComplete="username"
          readOnly={!!user}
          {...form.getInputProps("username")}
        />
        <NewPasswordInputs
          label="Choose a password"
          autoFocus={!!user}
          field={form.getInputProps}
        />
        <Refusal error={accept.error} />
        <Button type="submit" loading={accept.isPending || accept.isSuccess}>
          Continue
        </Button>
      </Stack>
    </form>
  );
}
