import { Group, Progress as Bar, Table, Text } from "@mantine/core";

import { labelNoun, useTrack } from "@/features/surgical/track";
import { moment, percent, plural } from "@/shared/format";
import { Name } from "@/shared/ui/Name";
import { TableHead } from "@/shared/ui/TableHead";

import type { Insights } from "./api";
import classes from "./insights.module.css";
import { firstGap } from "./measures";
import { Chart, CourseList, PlaceLink } from "./parts";

export function Progress({ counts: { all, whole, partly } }: Pick<Insights, "counts">) {
  const share = (count: number) => (100 * count) / all;
  return (
    <Chart
      name="progress"
      title="Progress"
      description={`Of ${plural(all, "operation")}: ${whole} wholly labelled, ${partly} partly, ${all - whole - partly} not yet.`}
    >
      <Bar.Root size="lg">
        <Bar.Section value={share(whole)} color="teal.7" aria-label="Wholly labelled" />
        <Bar.Section value={share(partly)} color="yellow.7" aria-label="Partly labelled" />
      </Bar.Root>
      {partly > 0 && <Partly />}
    </Chart>
  );
}

function Partly() {
  const noun = labelNoun(useTrack());
  return (
    <CourseList of="partly labelled operations" shown="partly">
      {(shown) => (
        <Group fz="sm" gap="4px 16px">
          <Text inherit c="dimmed">
            Partly labelled, and so left out of {noun} durations and order:
          </Text>
          {shown.map((each) => (
            <PlaceLink key={each.video_id} videoId={each.video_id} seconds={firstGap(each)} miw={0}>
              {each.name} ({percent(each.labelled_share)})
            </PlaceLink>
          ))}
        </Group>
      )}
    </CourseList>
  );
}

const minutesOf = (minutes: number) => (minutes > 0 && minutes < 0.5 ? "<1" : Math.round(minutes));

export function People({ insights: { work, video_names } }: { insights: Insights }) {
  const most = Math.max(1, ...work.map(({ minutes }) => minutes));
  const hasRatings = work.some(({ ratings_given }) => ratings_given > 0);
  const ratingColumns = hasRatings ? ["As a rater", "Ratings handed in"] : [];
  return (
    <Chart
      name="people"
      title="By person"
      description="On all tracks. Minutes include work that was undone, and no imports."
    >
      <Table.ScrollContainer minWidth={720} type="native">
        <Table className={classes.figures}>
          <TableHead
            columns={[
              "Person",
              { children: "Minutes", w: "25%" },
              ...ratingColumns,
              "Operations",
              "Answers and edits",
              "Last worked on",
            ]}
          />
          <Table.Tbody>
            {work.map((each) => (
              <Table.Tr key={each.person.id}>
                <Table.Td>
                  <Name maw={220}>{each.person.name}</Name>
                </Table.Td>
                <Table.Td>
                  <Group gap="xs" wrap="nowrap">
                    <div
                      className={classes.bar}
                      style={{ width: `${(75 * each.minutes) / most}%` }}
                    />
                    {minutesOf(each.minutes)}
                  </Group>
                </Table.Td>
                {hasRatings && (
                  <>
                    <Table.Td>{minutesOf(each.rating_minutes)} min</Table.Td>
                    <Table.Td>
                      {each.ratings_given
                        ? `${each.ratings_handed_in} of ${each.ratings_given}`
                        : "–"}
                    </Table.Td>
                  </>
                )}
                <Table.Td>{each.operations}</Table.Td>
                <Table.Td>{each.changes}</Table.Td>
                <Table.Td>
                  {each.last_video_id && each.last_track_id && each.last_worked_at && (
                    <>
                      <PlaceLink
                        videoId={each.last_video_id}
                        trackId={each.last_track_id}
                        truncate
                        display="block"
                        maw={220}
                      >
                        {video_names[each.last_video_id]}
                      </PlaceLink>
                      <Text size="xs" c="dimmed">
                        {moment(each.last_worked_at)}
                      </Text>
                    </>
                  )}
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
    </Chart>
  );
}
