import { Table } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { phaseColor } from "@/features/surgical/phases";
import { labelNoun, useTrack } from "@/features/surgical/track";
import { capitalised, clock, plural } from "@/shared/format";
import { useProject } from "@/shared/project";
import { TableHead } from "@/shared/ui/TableHead";

import type { Insights } from "./api";
import classes from "./insights.module.css";
import { Chart, Phase, PlaceLink } from "./parts";

export function Durations({
  insights: { durations, counts, video_names },
}: {
  insights: Insights;
}) {
  const noun = capitalised(labelNoun(useTrack()));
  const scale = Math.max(...durations.map(({ longest }) => longest.seconds));
  const extreme = ({ video_id, start_s, seconds }: Schemas["Occurrence"]) => (
    <Table.Td>
      <PlaceLink videoId={video_id} seconds={start_s} title={video_names[video_id]}>
        {clock(seconds)}
      </PlaceLink>
    </Table.Td>
  );
  const spread = { children: `From 0:00 to ${clock(scale)}`, w: "36%" };
  return (
    <Chart
      name="durations"
      title={`${noun} durations`}
      description={`Over ${plural(counts.whole, "wholly labelled operation")}. A box holds the middle half of them.`}
    >
      <Table.ScrollContainer minWidth={720} type="native">
        <Table className={classes.figures} verticalSpacing={5}>
          <TableHead columns={[noun, "Operations", "Shortest", "Median", "Longest", spread]} />
          <Table.Tbody>
            {durations.map((each) => (
              <Table.Tr key={each.phase_id}>
                <Table.Td>
                  <Phase id={each.phase_id} />
                </Table.Td>
                <Table.Td>{each.operations}</Table.Td>
                {extreme(each.shortest)}
                <Table.Td fw={600}>{clock(each.median_s)}</Table.Td>
                {extreme(each.longest)}
                <Table.Td>
                  <BoxPlot duration={each} scale={scale} />
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
    </Chart>
  );
}

function BoxPlot({ duration, scale }: { duration: Schemas["PhaseDuration"]; scale: number }) {
  const { shortest, lower_quartile_s, median_s, upper_quartile_s, longest } = duration;
  const background = phaseColor(useProject(), duration.phase_id);
  const between = (start: number, end: number) => ({
    left: `${(100 * start) / scale}%`,
    width: `${(100 * (end - start)) / scale}%`,
  });
  const middle = `Middle half: ${clock(lower_quartile_s)} to ${clock(upper_quartile_s)}`;
  return (
    <div className={classes.plot} role="img" aria-label={middle} title={middle}>
      <span className={classes.whisker} style={between(shortest.seconds, longest.seconds)} />
      <span style={{ ...between(lower_quartile_s, upper_quartile_s), background }} />
      <span className={classes.median} style={between(median_s, median_s)} />
    </div>
  );
}
