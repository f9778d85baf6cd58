import { Button, Modal, Stack, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { useBlocker } from "react-router";

import { DialogActions } from "./DialogButton";
import { privateStorage } from "@/shared/outbox/tab";

interface Props {
  title: string;
  action: string;
  children: string;
}

/** Asks before the page is left, by a link or by closing it. */
export function LeavingWarning({ title, action, children }: Props) {
  useWindowEvent("beforeunload", (event) => privateStorage.isSignedOut || event.preventDefault());
  const blocker = useBlocker((to) => to.nextLocation.pathname !== to.currentLocation.pathname);
  const stay = () => blocker.reset?.();
  return (
    <Modal opened={blocker.state === "blocked"} onClose={stay} title={title}>
      <Stack>
        <Text size="sm">{children}</Text>
        <DialogActions onCancel={stay}>
          <Button color="red" onClick={() => blocker.proceed?.()}>
            {action}
          </Button>
        </DialogActions>
      </Stack>
    </Modal>
  );
}
