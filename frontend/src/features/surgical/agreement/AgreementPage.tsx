import { Button, Group, Text } from "@mantine/core";
import { Link, useLocation } from "react-router";
import type { Schemas } from "@/api/client";
import { useRatedOperations } from "@/features/surgical/raters/api";
import { AssignRaters } from "@/features/surgical/raters/AssignRaters";
import { RatingsTable } from "@/features/surgical/raters/RatingsTable";
import { useTrack } from "@/features/surgical/track";
import { TrackScope, TrackSwitch } from "@/features/surgical/TrackSwitch";
import { percent, plural } from "@/shared/format";
import { Loaded } from "@/shared/ui/Loaded";
import { Page, Section } from "@/shared/ui/Page";
import { Pager } from "@/shared/paging/Pager";
import { usePage } from "@/shared/paging/usePage";
import { useProject } from "@/shared/project";
import { useIsAdmin } from "@/shared/session";
import { useAgreement, useDisputeCounts } from "./api";
import { ENOUGH_PAIRS, whatKappaNeeds } from "./kappa";
import { Labellers } from "./Labellers";
import { Qualifications } from "./Qualifications";
import { Timelines } from "./Timelines";

const RATED_SHOWN = 20;

export function AgreementPage() {
  const actions = (
    <>
      <TrackSwitch />
      {useIsAdmin() && <AssignRaters />}
    </>
  );
  return (
    <Page title="Agreement" description="How alike surgeons label." actions={actions} narrow>
      <TrackScope>
        <Sections />
      </TrackScope>
    </Page>
  );
}

function Sections() {
  const [track, isAdmin, page] = [useTrack(), useIsAdmin(), usePage(null, RATED_SHOWN)];
  const rated = useRatedOperations(page.query).data;
  const isRating = !!useRatedOperations({ only: "mine_open", limit: 1 }).data?.total;
  return (
    <Loaded query={useAgreement()}>
      {(measured) => (
        <>
          <Section
            title="Between raters"
            description="Whole timelines, each made blind. A kappa of 1 is full agreement, and 0 is what chance would give."
          >
            {isRating && (
              <Text size="sm" c="yellow">
                The figures on this page leave out the operations that you have yet to hand in.
              </Text>
            )}
            {measured.timelines ? (
              <Timelines figures={measured.timelines} />
            ) : (
              <Text size="sm">
                <b>Not measured yet.</b> It is once two raters have handed in the same operation.
                {isAdmin && !rated?.rows.ratings.length && " Start with “Give to raters”, above."}
              </Text>
            )}
          </Section>
          {rated && rated.total > 0 && (
            <Section title="Rated operations" description="Compare raters to settle a reference.">
              <RatingsTable all={rated.rows} />
              <Pager page={page} total={rated.total} of="rated operations" />
            </Section>
          )}
          {isAdmin && <Qualifications />}
          {track.kind === "exclusive" && (
            <>
              <Section
                title="On queued clips"
                description="The queue asks where labels change, so this kappa is lower than that of whole timelines. It is not the one to report."
              >
                <ClipKappa {...measured} />
              </Section>
              <Section title="Disputes" description="Disagreements, and clips answered “unsure”.">
                <Disputes />
              </Section>
              <Labellers labellers={measured.labellers} />
            </>
          )}
        </>
      )}
    </Loaded>
  );
}

function ClipKappa({ kappa, pairs, agreed }: Schemas["Agreement"]) {
  const project = useProject();
  return (
    <Text size="sm">
      {pairs > 0 &&
        `The same phase on ${agreed} of ${plural(pairs, "clip")} (${percent(agreed / pairs)}). `}
      {kappa === null
        ? whatKappaNeeds(project, pairs)
        : `Cohen’s kappa is ${kappa.toFixed(2)}${pairs < ENOUGH_PAIRS ? ", on too few clips to rely on" : ""}.`}
    </Text>
  );
}

function Disputes() {
  const { search } = useLocation();
  return (
    <Loaded query={useDisputeCounts()}>
      {({ open, settled }) => {
        return (
          <Group>
            {open === 0 ? (
              <Text size="sm">Nothing to settle.</Text>
            ) : (
              <Button component={Link} to={`disputes${search}`}>
                Settle {plural(open, "dispute")}
              </Button>
            )}
            {settled > 0 && (
              <Button component={Link} to={`settled${search}`} variant="default">
                {plural(settled, "settled dispute")}
              </Button>
            )}
          </Group>
        );
      }}
    </Loaded>
  );
}
