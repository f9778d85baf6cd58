import { Button, Modal, PasswordInput, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";

import { useSignInExpired } from "@/api/expiry";
import { Refusal } from "@/shared/ui/Refusal";
import { useUser } from "@/shared/session";

import { useSignIn, useSignInsOfOtherTabs } from "./api";
import { Entrance } from "./Entrance";
import { SignOut } from "./SignOut";

export function SignInPage() {
  return (
    <Entrance title="Sign in">
      <SignInForm />
      <Text size="sm" c="dimmed" mt="md">
        Forgot your password? Ask an admin for a new link.
      </Text>
    </Entrance>
  );
}

/** Only the same person can continue: the page behind may hold their unsent answers. */
export function SignInDialog() {
  const { id, username } = useUser();
  useSignInsOfOtherTabs(id);
  const [isSigningOut, signingOut] = useDisclosure();
  return (
    <Modal
      opened={useSignInExpired()}
      onClose={() => {}}
      withCloseButton={false}
      title="Your sign-in has expired"
      overlayProps={{ blur: 12 }}
      zIndex={350}
      centered
    >
      <Text size="sm" c="dimmed" mb="md">
        Sign in to continue where you were.
      </Text>
      <SignInForm username={username} />
      <Button variant="subtle" color="gray" mt="xs" fullWidth onClick={signingOut.open}>
        Use another account
      </Button>
      {isSigningOut && <SignOut onCancel={signingOut.close} />}
    </Modal>
  );
}

function SignInForm({ username }: { username?: string }) {
  const form = useForm({ initialValues: { username: username ?? "", password: "" } });
  const signIn = useSignIn();
  return (
    <form onSubmit={form.onSubmit((credentials) => signIn.mutate(credentials))}>
      <Stack>
        <TextInput
          label="Username"
          autoComplete="username"
          autoFocus={!username}
          readOnly={!!username}
          required
          withAsterisk={false}
          {...form.getInputProps("username")}
        />
        <PasswordInput
          label="Password"
          autoComplete="current-password"
          data-autofocus
          required
          withAsterisk={false}
          {...form.getInputProps("password")}
        />
        <Refusal error={signIn.error} />
        <Button type="submit" loading={signIn.isPending}>
          Sign in
        </Button>
      </Stack>
    </form>
  );
}
