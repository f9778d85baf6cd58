import { Button, Stack, Text, Textarea } from "@mantine/core";
import { useState } from "react";

import type { Schemas } from "@/api/client";
import { DialogActions, DialogButton } from "@/shared/ui/DialogButton";
import { Refusal } from "@/shared/ui/Refusal";

import { ratingsOf, useLock, useRatings, useUnlock } from "./api";

interface Props {
  video: Schemas["Video"];
  close: () => void;
}

/** Locks an operation's reference or, if it is locked, unlocks it. */
export function LockButton({ video }: Pick<Props, "video">) {
  const { lock } = ratingsOf(useRatings([video.id]).data, video.id);
  const [label, Form] = lock ? ["Unlock", Unlock] : ["Lock", Lock];
  return (
    <DialogButton key={label} label={label} variant="default" size="compact-sm">
      {(close) => <Form video={video} close={close} />}
    </DialogButton>
  );
}

function Lock({ video, close }: Props) {
  const lock = useLock(video.id);
  return (
    <Stack>
      <Text size="sm">
        No label of “{video.name}” can then change, on any track, and no clip of it is asked. An
        adjudicator can unlock it, and must say why.
      </Text>
      <Refusal error={lock.error} />
      <DialogActions onCancel={close}>
        <Button data-autofocus loading={lock.isPending} onClick={() => lock.mutate()}>
          Lock the reference
        </Button>
      </DialogActions>
    </Stack>
  );
}

function Unlock({ video, close }: Props) {
  const unlock = useUnlock(video.id);
  const [reason, setReason] = useState("");
  return (
    <Stack>
      <Textarea
        data-autofocus
        label="Reason"
        description="It is kept with the operation, beside your name."
        value={reason}
        onChange={({ target }) => setReason(target.value)}
      />
      <Refusal error={unlock.error} />
      <DialogActions onCancel={close}>
        <Button
          disabled={!reason.trim()}
          loading={unlock.isPending}
          onClick={() => unlock.mutate({ reason })}
        >
          Unlock the reference
        </Button>
      </DialogActions>
    </Stack>
  );
}
