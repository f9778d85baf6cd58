import { Alert, Button, Group, Paper, Text } from "@mantine/core";
import { IconEyeOff, IconLock, IconUsers } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { moment } from "@/shared/format";
import { useUser } from "@/shared/session";
import { DialogButton } from "@/shared/ui/DialogButton";

import { openRating, ratingsOf, useIsAdjudicator, useRatings } from "./api";
import { HandIn } from "./HandIn";
import { LockButton } from "./LockButton";
import { comparisonPath } from "./paths";

interface Props {
  video: Schemas["Video"];
  /** Why a rating cannot be handed in yet, if so. */
  obstacle?: string;
}

/** Says whose labels the editor shows, where that is not simply the project's. */
export function RatingBar({ video, obstacle }: Props) {
  const { ratings, lock } = ratingsOf(useRatings([video.id]).data, video.id);
  const [user, isAdjudicator] = [useUser(), useIsAdjudicator()];
  const own = openRating(ratings, user.id);
  if (own) {
    const handIn = (
      <DialogButton label="Hand in" size="compact-sm">
        {(close) =>
          obstacle ? (
            <Alert color="yellow">{obstacle}</Alert>
          ) : (
            <HandIn rating={own} onCancel={close} />
          )
        }
      </DialogButton>
    );
    return (
      <Bar icon={<IconEyeOff size={16} />} actions={handIn}>
        {own.is_qualification ? "This is a qualification." : "You are rating this operation."} You
        see only your own labels, until you hand them in.
      </Bar>
    );
  }
  if (!lock && ratings.length === 0) return null;
  const actions = isAdjudicator && (
    <>
      {ratings.length > 0 && (
        <Button
          component={Link}
          to={comparisonPath(video.project_id, video.id)}
          variant="default"
          size="compact-sm"
        >
          Compare raters
        </Button>
      )}
      <LockButton video={video} />
    </>
  );
  return lock ? (
    <Bar icon={<IconLock size={16} />} actions={actions}>
      This reference cannot change. {lock.locked_by.name} locked it on {moment(lock.locked_at)}.
    </Bar>
  ) : (
    <Bar icon={<IconUsers size={16} />} actions={actions}>
      These are the project’s labels. Each rater’s own timeline is kept apart.
    </Bar>
  );
}

function Bar(props: { icon: ReactNode; actions: ReactNode; children: ReactNode }) {
  return (
    <Paper component="section" aria-label="Rating" withBorder px="xs" py={4}>
      <Group gap="xs" wrap="nowrap" mih={26}>
        {props.icon}
        <Text size="sm" flex={1}>
          {props.children}
        </Text>
        {props.actions}
      </Group>
    </Paper>
  );
}
