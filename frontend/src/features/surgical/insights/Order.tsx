import { Button, Group, Table, Text } from "@mantine/core";
import { useState } from "react";

import { phaseName } from "@/features/surgical/phases";
import { labelNoun, useTrack } from "@/features/surgical/track";
import { plural } from "@/shared/format";
import { useProject } from "@/shared/project";
import { Name } from "@/shared/ui/Name";
import { TableHead } from "@/shared/ui/TableHead";

import type { Course, Insights } from "./api";
import classes from "./insights.module.css";
import { Chart, CourseList, Phase, PlaceLink } from "./parts";

const FIRST_SHOWN = 4;
const DEPARTURES = {
  skipped: "Skips",
  added: "Adds",
  out_of_order: "Out of order:",
  repeated: "Returns to",
};

export function Order({ insights: { usual_order, counts } }: { insights: Insights }) {
  const noun = labelNoun(useTrack());
  return (
    <Chart
      name="order"
      title="The usual order"
      description={`The ${noun}s that most operations have, as most order them. Followed exactly by ${counts.whole - counts.departing} of ${plural(counts.whole, "wholly labelled operation")}.`}
    >
      <ol className={classes.order}>
        {usual_order.map((id) => (
          <li key={id}>
            <Phase id={id} />
          </li>
        ))}
      </ol>
      {usual_order.length === 0 && <Text size="sm">No {noun} is in most operations.</Text>}
      {counts.departing > 0 && (
        <CourseList of="operations that depart" shown="departing" order="departures">
          {(shown) => (
            <Table verticalSpacing={5}>
              <TableHead columns={[{ children: "Operation", w: 180 }, "Departs from it"]} />
              <Table.Tbody>
                {shown.map((course) => (
                  <Departures key={course.video_id} course={course} />
                ))}
              </Table.Tbody>
            </Table>
          )}
        </CourseList>
      )}
    </Chart>
  );
}

function Departures({ course: { video_id, name, departures } }: { course: Course }) {
  const project = useProject();
  const [count, setCount] = useState(FIRST_SHOWN);
  return (
    <Table.Tr>
      <Table.Td>
        <Name>{name}</Name>
      </Table.Td>
      <Table.Td>
        <Group gap="4px 16px">
          {departures.slice(0, count).map(({ kind, phase_id, start_s }) => (
            <PlaceLink key={`${phase_id} ${start_s}`} videoId={video_id} seconds={start_s}>
              <Text span inherit c="dimmed">
                {DEPARTURES[kind]}
              </Text>{" "}
              {phaseName(project, phase_id)}
            </PlaceLink>
          ))}
          {departures.length > count && (
            <Button variant="default" size="compact-xs" onClick={() => setCount(Infinity)}>
              {departures.length - count} more
            </Button>
          )}
        </Group>
      </Table.Td>
    </Table.Tr>
  );
}
