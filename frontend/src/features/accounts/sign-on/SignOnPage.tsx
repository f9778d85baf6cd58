import { Button, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "react-router";

import { signIns } from "@/features/accounts/api";
import { Entrance } from "@/features/accounts/Entrance";
import { Loading } from "@/shared/ui/Loaded";

import { beginSignOn, finishSignOn, readAttempt } from "./attempts";
import { SignOnButton } from "./SignOnButton";

/** Where the provider sends the browser back to. With `?resume=ID`, it first goes there. */
export function SignOnPage() {
  const [search] = useSearchParams();
  const resumedId = Number(search.get("resume")) || undefined;
  // A query, because a code can be used only once, however often this renders.
  const { data, error } = useQuery({
    queryKey: ["sign-on"],
    queryFn: () => (resumedId ? beginSignOn({ resumedId }).then(() => "left") : arrive(search)),
    retry: false,
    staleTime: Infinity,
    refetchOnWindowFocus: false,
  });
  if (data === "resumed") {
    return (
      <Entrance title="You are signed in">
        <Text c="dimmed">Close this tab, and continue where you were.</Text>
      </Entrance>
    );
  }
  if (!error) return <Loading />;
  const purpose = readAttempt() ?? { resumedId };
  return (
    <Entrance title="You could not be signed in">
      <Stack>
        <Text role="alert" style={{ overflowWrap: "anywhere" }}>
          {error.message}
        </Text>
        <SignOnButton purpose={{ ...purpose, askAgain: true }}>Sign in again</SignOnButton>
        <Button component="a" href="/" variant="default">
          Back to Endoloop
        </Button>
      </Stack>
    </Entrance>
  );
}

async function arrive(search: URLSearchParams) {
  const { user, purpose } = await finishSignOn(search);
  if (user.id === purpose.resumedId) {
    signIns.postMessage(user.id);
    window.close();
    return "resumed";
  }
  // With the origin, a path that starts with two slashes cannot lead to another site.
  location.replace(location.origin + (purpose.path ?? "/"));
  return "left";
}
