import { Alert } from "@mantine/core";

import { useTrack } from "@/features/surgical/track";
import { TrackScope, TrackSwitch } from "@/features/surgical/TrackSwitch";
import { plural } from "@/shared/format";
import { EmptyState } from "@/shared/ui/EmptyState";
import { Loaded } from "@/shared/ui/Loaded";
import { Page } from "@/shared/ui/Page";

import { type Insights, useInsights } from "./api";
import { Courses } from "./Courses";
import { Durations } from "./Durations";
import { Order } from "./Order";
import { People, Progress } from "./Progress";
import { Use } from "./Use";

const KINDS = ["exclusive"] as const;

export function InsightsPage() {
  return (
    <Page
      title="What the labels say"
      description="From people’s labels and the answers spread from them, never from a model’s guesses."
      actions={<TrackSwitch kinds={KINDS} />}
    >
      <TrackScope kinds={KINDS}>
        <OfTrack />
      </TrackScope>
    </Page>
  );
}

function OfTrack() {
  return (
    <Loaded key={useTrack().id} query={useInsights()}>
      {(insights) => <Charts insights={insights} />}
    </Loaded>
  );
}

function Charts({ insights }: { insights: Insights }) {
  const { counts, withheld, durations, use, work } = insights;
  const track = useTrack();
  return (
    <>
      {withheld > 0 && (
        <Alert color="gray">
          This leaves out {plural(withheld, "operation")} that you are rating.
        </Alert>
      )}
      {counts.whole + counts.partly > 0 ? (
        <>
          <Progress counts={counts} />
          {durations.length > 0 && <Durations insights={insights} />}
          <Courses />
          {durations.length > 0 && <Order insights={insights} />}
          {use.map((each) => (
            <Use key={each.track_id} use={each} />
          ))}
        </>
      ) : (
        <EmptyState title={`No operation has labels in “${track.name}” yet`}>
          Durations, the usual order and progress appear here as operations are labelled.
        </EmptyState>
      )}
      {work.length > 0 && <People insights={insights} />}
    </>
  );
}
