import { Anchor, type AnchorProps } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { editorPath } from "@/features/surgical/paths";
import { phaseOf } from "@/features/surgical/phases";
import { PhaseName } from "@/features/surgical/rounds/PhaseName";
import { useTrack } from "@/features/surgical/track";
import { Pager } from "@/shared/paging/Pager";
import { usePage } from "@/shared/paging/usePage";
import { useProject } from "@/shared/project";
import { Loaded } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Page";

import { type ChartName, type Course, type Listed, useChartUrl, useCourses } from "./api";
import classes from "./insights.module.css";

const PAGE = 15;

interface ChartProps {
  name: ChartName;
  title: string;
  description: ReactNode;
  children: ReactNode;
}

export function Chart({ name, title, description, children }: ChartProps) {
  const download = (
    <Anchor href={useChartUrl(name)} download className={classes.download} inherit>
      Download CSV
    </Anchor>
  );
  return (
    <Section
      title={title}
      description={
        <>
          {download}
          {description}
        </>
      }
    >
      {children}
    </Section>
  );
}

interface PlaceProps extends AnchorProps {
  videoId: number;
  seconds?: number;
  /** By default the page's. */
  trackId?: number;
  title?: string;
  children: ReactNode;
}

/** Opens the editor there. */
export function PlaceLink({ videoId, seconds, trackId, ...look }: PlaceProps) {
  const [project, track] = [useProject(), useTrack()];
  const path = editorPath(project.id, videoId, { seconds, trackId: trackId ?? track.id });
  return <Anchor component={Link} to={path} inherit {...look} />;
}

export function Phase({ id }: { id: number }) {
  const phase = phaseOf(useProject(), id);
  return phase && <PhaseName phase={phase} />;
}

interface ListProps extends Listed {
  /** What they are, in the plural. */
  of: string;
  children: (shown: Course[]) => ReactNode;
}

/** Operations, a page at a time. */
export function CourseList({ of, children, ...listed }: ListProps) {
  const page = usePage(listed, PAGE);
  return (
    <Loaded query={useCourses({ ...listed, ...page.query })}>
      {({ rows, total }) => (
        <>
          {children(rows.operations)}
          <Pager page={page} total={total} of={of} />
        </>
      )}
    </Loaded>
  );
}
