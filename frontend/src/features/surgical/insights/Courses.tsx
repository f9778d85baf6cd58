import { Group, NativeSelect, Text, Tooltip } from "@mantine/core";
import { type MouseEvent, useState } from "react";
import { useNavigate } from "react-router";

import { editorPath } from "@/features/surgical/paths";
import { phaseColor, phaseName } from "@/features/surgical/phases";
import { useTrack } from "@/features/surgical/track";
import { clock, percent } from "@/shared/format";
import { useProject } from "@/shared/project";

import type { Course } from "./api";
import classes from "./insights.module.css";
import { occurrence } from "./measures";
import { Chart, CourseList, PlaceLink } from "./parts";

/** The share of the row that has room for a name. */
const ROOM_FOR_NAME = 0.04;

export function Courses() {
  const { phases } = useTrack();
  const [order, setOrder] = useState("name");
  const phaseId = Number(order) || undefined;
  const measured = (course: Course) => ({
    course,
    ...(phaseId ? occurrence(course, phaseId) : { seconds: course.duration_s, start_s: 0 }),
  });
  const orders = [
    { value: "name", label: "By name" },
    { value: "length", label: "Longest operation first" },
    ...phases.map(({ id, name }) => ({ value: `${id}`, label: `Longest first: ${name}` })),
  ];
  return (
    <Chart
      name="operations"
      title="By operation"
      description="Click a moment to open it. Hatched time has no label."
    >
      <NativeSelect
        aria-label="Order of the operations"
        size="xs"
        maw={260}
        data={orders}
        value={order}
        onChange={({ currentTarget }) => setOrder(currentTarget.value)}
      />
      <CourseList
        of="operations"
        shown="labelled"
        order={order === "name" ? "name" : "length"}
        phase_id={phaseId}
      >
        {(shown) => {
          const scale = Math.max(...shown.map((course) => course.duration_s));
          return (
            <div className={classes.courses}>
              {shown.map(measured).map(({ course, seconds, start_s }) => (
                <div key={course.video_id} role="group" aria-label={course.name}>
                  <PlaceLink
                    videoId={course.video_id}
                    seconds={start_s}
                    title={course.name}
                    truncate
                  >
                    {course.name}
                  </PlaceLink>
                  <Ribbon course={course} scale={scale} stressed={phaseId} />
                  <Group gap="xs" wrap="nowrap" justify="end">
                    {!course.is_whole && (
                      <Text span size="xs" c="yellow.5">
                        {percent(course.labelled_share)} labelled
                      </Text>
                    )}
                    {seconds ? clock(seconds) : "–"}
                  </Group>
                </div>
              ))}
            </div>
          );
        }}
      </CourseList>
    </Chart>
  );
}

function Ribbon({ course, scale, stressed }: { course: Course; scale: number; stressed?: number }) {
  const [project, track, navigate] = [useProject(), useTrack(), useNavigate()];
  const [pointed, point] = useState(0);
  const { duration_s, runs } = course;
  const secondsAt = ({ clientX, currentTarget }: MouseEvent) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return (duration_s * Math.max(clientX - left, 0)) / width;
  };
  const open = (seconds: number) =>
    void navigate(editorPath(project.id, course.video_id, { seconds, trackId: track.id }));
  const run = runs.find(({ start_s, end_s }) => start_s <= pointed && pointed < end_s);
  const reading = run
    ? `${phaseName(project, run.phase_id)}, ${clock(run.start_s)} to ${clock(run.end_s)}`
    : `No label at ${clock(pointed)}`;
  return (
    <Tooltip.Floating label={reading}>
      <div
        className={classes.ribbon}
        role="img"
        aria-label="Its labels over time"
        style={{ width: `${(100 * duration_s) / scale}%` }}
        onMouseMove={(event) => point(secondsAt(event))}
        onClick={(event) => open(secondsAt(event))}
      >
        {runs.map(({ phase_id, start_s, end_s }) => {
          const isDimmed = stressed !== undefined && stressed !== phase_id;
          return (
            <span
              key={start_s}
              data-dimmed={isDimmed || undefined}
              style={{
                left: `${(100 * start_s) / duration_s}%`,
                width: `${(100 * (end_s - start_s)) / duration_s}%`,
                background: phaseColor(project, phase_id),
              }}
            >
              {!isDimmed &&
                end_s - start_s >= ROOM_FOR_NAME * scale &&
                phaseName(project, phase_id)}
            </span>
          );
        })}
      </div>
    </Tooltip.Floating>
  );
}
