import { Badge, Button, Group, Stack, Table, Text } from "@mantine/core";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { useTrack } from "@/features/surgical/track";
import { moment } from "@/shared/format";
import { useProject } from "@/shared/project";
import { useIsAdmin } from "@/shared/session";
import { DialogActions, DialogButton } from "@/shared/ui/DialogButton";
import { Name } from "@/shared/ui/Name";
import { Refusal } from "@/shared/ui/Refusal";
import { TableHead } from "@/shared/ui/TableHead";

import { type Rating, ratingsOf, useReopenRating, useTakeBack } from "./api";
import { comparisonPath } from "./paths";

/** The operations that have raters or a lock. */
export function RatingsTable({ all }: { all: Schemas["Ratings"] }) {
  const [project, track] = [useProject(), useTrack()];
  const names = new Map([...all.ratings, ...all.locks].map((x) => [x.video_id, x.video_name]));
  const rows = [...names]
    .toSorted(([one], [other]) => one - other)
    .map(([id, name]) => ({ video: { id, name }, ...ratingsOf(all, id) }));
  return (
    <Table>
      <TableHead columns={["Operation", "Raters"]} hasActions />
      <Table.Tbody>
        {rows.map(({ video, ratings, lock }) => (
          <Table.Tr key={video.id}>
            <Table.Th scope="row">
              <Name>{video.name}</Name>
            </Table.Th>
            <Table.Td>
              <Group gap={4}>
                {ratings.map((rating) => (
                  <Rater key={rating.id} rating={rating} operation={video.name} />
                ))}
              </Group>
            </Table.Td>
            <Table.Td>
              <Group gap="xs" justify="end" wrap="nowrap">
                {lock && <Badge flex="none">Locked</Badge>}
                <Button
                  component={Link}
                  to={comparisonPath(project.id, video.id, track.id)}
                  variant="default"
                  size="compact-sm"
                  flex="none"
                >
                  Compare
                </Button>
              </Group>
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

interface RaterProps {
  rating: Rating;
  operation: string;
}

function Rater({ rating, operation }: RaterProps) {
  const { rater_id, rater_name, submitted_at, is_qualification } = rating;
  const state = rater_id ? (submitted_at ? "handed in" : "rating") : "imported";
  const label = `${rater_name}${is_qualification ? " (qualification)" : ""}: ${state}`;
  const look = { variant: "light", color: submitted_at ? "teal" : "yellow", fw: 500 };
  return useIsAdmin() && rater_id ? (
    // The key closes the dialog, or "Reopen" could turn into "Take back" under the pointer.
    <DialogButton key={state} label={label} size="compact-xs" {...look}>
      {(close) => <Withdraw rating={rating} operation={operation} close={close} />}
    </DialogButton>
  ) : (
    <Badge size="lg" h={22} fz="xs" px={7} radius="sm" tt="none" {...look}>
      {label}
    </Badge>
  );
}

function Withdraw({ rating, operation, close }: RaterProps & { close: () => void }) {
  const [reopen, takeBack] = [useReopenRating(rating), useTakeBack(rating)];
  const { submitted_at, rater_name } = rating;
  const change = submitted_at ? reopen : takeBack;
  return (
    <Stack>
      <Text size="sm">
        {submitted_at
          ? `“${operation}” was handed in on ${moment(submitted_at)}. Reopening lets ${rater_name} change it, though they may have seen other labels since. It does not count until it is handed in again.`
          : `Taking “${operation}” back deletes whatever ${rater_name} has drawn of it.`}
      </Text>
      <Refusal error={change.error} />
      <DialogActions onCancel={close}>
        <Button
          color={submitted_at ? undefined : "red"}
          loading={reopen.isPending || takeBack.isPending}
          onClick={(event) => event.detail < 2 && change.mutate(undefined, { onSuccess: close })}
        >
          {submitted_at ? "Reopen" : "Take back"}
        </Button>
      </DialogActions>
    </Stack>
  );
}
