import { Button, Divider, Modal, PasswordInput, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { useLocation } from "react-router";

import { useSignInExpired } from "@/api/expiry";
import { Loading } from "@/shared/ui/Loaded";
import { Refusal } from "@/shared/ui/Refusal";
import { useUser } from "@/shared/session";
import { useSignInMethods } from "@/shared/signInMethods";

import { useSignIn, useSignInsOfOtherTabs } from "./api";
import { Entrance } from "./Entrance";
import { SignOnButton } from "./sign-on/SignOnButton";
import { SignOut } from "./SignOut";

export function SignInPage() {
  const { data: methods, isPending } = useSignInMethods();
  const { pathname, search, hash } = useLocation();
  const [isAdmin, admin] = useDisclosure();
  if (isPending) return <Loading />;
  const hasPasswords = methods?.has_passwords ?? true;
  return (
    <Entrance title="Sign in">
      <Stack>
        {methods?.provider && (
          <SignOnButton purpose={{ path: pathname + search + hash }}>
            Sign in with {methods.provider}
          </SignOnButton>
        )}
        {hasPasswords || isAdmin ? (
          <>
            {methods?.provider && <Divider label="or with an Endoloop password" />}
            <SignInForm isSecondary={!!methods?.provider} />
          </>
        ) : (
          <Button variant="subtle" color="gray" onClick={admin.open}>
            Use the admin’s password
          </Button>
        )}
        {hasPasswords && (
          <Text size="sm" c="dimmed">
            Forgot your password? Ask an admin for a new link.
          </Text>
        )}
      </Stack>
    </Entrance>
  );
}

/** Only the same person can continue: the page behind may hold their unsent answers. */
export function SignInDialog() {
  const { id, username, has_password } = useUser();
  const provider = useSignInMethods().data?.provider;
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
      {has_password ? (
        <SignInForm username={username} />
      ) : (
        // In another tab, so that this one keeps whatever is not saved yet.
        <Button
          fullWidth
          onClick={() => window.open(`/sign-on?resume=${id}`, "_blank", "noopener")}
        >
          Sign in{provider && ` with ${provider}`}
        </Button>
      )}
      <Button variant="subtle" color="gray" mt="xs" fullWidth onClick={signingOut.open}>
        Use another account
      </Button>
      {isSigningOut && <SignOut onCancel={signingOut.close} />}
    </Modal>
  );
}

function SignInForm({ username, isSecondary }: { username?: string; isSecondary?: boolean }) {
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
        <Button
          type="submit"
          variant={isSecondary ? "default" : undefined}
          loading={signIn.isPending}
        >
          Sign in
        </Button>
      </Stack>
    </form>
  );
}
