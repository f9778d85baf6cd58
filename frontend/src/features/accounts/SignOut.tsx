import { Button, List, Modal, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useEffect, useState } from "react";

import { useSignInExpired } from "@/api/expiry";
import { DialogActions } from "@/shared/ui/DialogButton";
import { plural } from "@/shared/format";
import { leaveScreens } from "@/shared/leaving";
import { useOutbox, useUnsaved } from "@/shared/outbox/useOutbox";
import { describeSaving, listTitles } from "@/shared/outbox/wording";
import { Refusal } from "@/shared/ui/Refusal";

import { useSignOut } from "./api";

const USUAL_SAVING_MS = 500;

/** Signs out as soon as all is saved, and until then says what would be lost. */
export function SignOut({ onCancel }: { onCancel: () => void }) {
  const outbox = useOutbox();
  const unsaved = useUnsaved();
  const own = [...unsaved.refused, ...unsaved.waiting];
  const others = outbox.countOthers();
  const { mutate: signOut, error, isPending, isIdle } = useSignOut();
  const [haveScreensLeft, setScreensLeft] = useState(false);
  const isExpired = useSignInExpired();
  const isAllSaved = own.length + others === 0;
  // A screen's last change would otherwise flash a warning at every sign-out.
  const [wasAllSaved] = useDebouncedValue(isAllSaved, USUAL_SAVING_MS);

  useEffect(() => {
    // A screen hands back its clips only once its answers are saved.
    void outbox
      .settle()
      .then(leaveScreens)
      .then(() => setScreensLeft(true));
  }, [outbox]);

  useEffect(() => {
    if (haveScreensLeft && isAllSaved && isIdle) signOut();
  }, [haveScreensLeft, isAllSaved, isIdle, signOut]);

  return (
    <Modal
      opened={!(isAllSaved || wasAllSaved) || !!error}
      onClose={onCancel}
      title="Sign out"
      zIndex={360}
      centered
    >
      <Stack>
        {own.length > 0 &&
          // Whoever finds an expired page may not be its user, and is told no names.
          (isExpired ? (
            <>
              <Text size="sm">
                Signing out now would lose {plural(own.length, "change")}. Kept in this browser,
                they are saved when their author next signs in here.
              </Text>
              <Button component="a" href="/">
                Keep them, and use another account
              </Button>
            </>
          ) : (
            <div>
              <Text size="sm">Signing out now would lose {plural(own.length, "change")}:</Text>
              <List size="sm" my="xs" style={{ overflowWrap: "anywhere" }}>
                {listTitles(own).map((title) => (
                  <List.Item key={title}>{title}</List.Item>
                ))}
              </List>
              <Text size="sm" c="dimmed">
                {describeSaving(unsaved)}
              </Text>
            </div>
          ))}
        {others > 0 && (
          <Text size="sm">
            Someone whose sign-in expired left {plural(others, "unsaved change")} in this browser,
            which signing out would lose. Their work is saved when they next sign in here.
          </Text>
        )}
        <Refusal error={error} />
        <DialogActions onCancel={onCancel}>
          <Button
            color={isAllSaved ? undefined : "red"}
            loading={isPending}
            onClick={() => signOut()}
          >
            {isAllSaved ? "Try again" : "Discard and sign out"}
          </Button>
        </DialogActions>
      </Stack>
    </Modal>
  );
}
