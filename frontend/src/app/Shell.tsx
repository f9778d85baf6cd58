import { Flex } from "@mantine/core";
import { Outlet } from "react-router";

import { useSession } from "@/features/accounts/api";
import { SignInDialog, SignInPage } from "@/features/accounts/SignIn";
import { Loaded } from "@/shared/ui/Loaded";
import { useOnNews } from "@/shared/news/useNews";
import { Refusals } from "@/shared/outbox/Refusals";
import { useOutbox } from "@/shared/outbox/useOutbox";
import { UserContext } from "@/shared/session";

import { Header } from "./Header";
import classes from "./Shell.module.css";

export function Shell() {
  return (
    <Loaded query={useSession()}>
      {(user) =>
        user ? (
          <UserContext value={user}>
            <SignedIn />
          </UserContext>
        ) : (
          <SignInPage />
        )
      }
    </Loaded>
  );
}

function SignedIn() {
  const outbox = useOutbox();
  useOnNews(({ what, video_id }) => {
    if (what === "erased" && video_id !== null) outbox.discardVideo(video_id);
  });
  return (
    <Flex direction="column" h="100dvh">
      <Header />
      <Refusals />
      <main className={classes.page}>
        <Outlet />
      </main>
      <SignInDialog />
    </Flex>
  );
}
