import { Anchor, Button, Table, Text } from "@mantine/core";
import { Link, useLocation } from "react-router";
import { editorPath } from "@/features/surgical/paths";
import { useTrack } from "@/features/surgical/track";
import { TrackScope } from "@/features/surgical/TrackSwitch";
import { EmptyState } from "@/shared/ui/EmptyState";
import { clock, moment, plural } from "@/shared/format";
import { Loaded } from "@/shared/ui/Loaded";
import { Page } from "@/shared/ui/Page";
import { phaseName } from "@/features/surgical/phases";
import { Pager } from "@/shared/paging/Pager";
import { usePage } from "@/shared/paging/usePage";
import { useProject } from "@/shared/project";
import { TableHead } from "@/shared/ui/TableHead";
import { type Dispute, useDisputeCounts, useDisputes, useReopen } from "./api";
import { Opinions } from "./Opinions";

export function SettledPage() {
  return (
    <TrackScope kinds={["exclusive"]}>
      <Settled />
    </TrackScope>
  );
}

function Settled() {
  const { search } = useLocation();
  const page = usePage(useTrack().id);
  const disputes = useDisputes({ state: "settled", last_decided_first: true, ...page.query });
  const open = useDisputeCounts().data?.open ?? 0;
  const settle = open > 0 && (
    <Button component={Link} to={`../disputes${search}`} relative="path">
      Settle {plural(open, "dispute")}
    </Button>
  );
  return (
    <Page
      title="Settled disputes"
      description="Reopening one takes its decision back, and the answers count again."
      actions={settle}
    >
      <Loaded query={disputes}>
        {({ rows, total }) => (
          <>
            <Decisions disputes={rows} />
            <Pager page={page} total={total} of="settled disputes" />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Decisions({ disputes }: { disputes: Dispute[] }) {
  const project = useProject();
  const reopen = useReopen();
  if (disputes.length === 0) return <EmptyState title="No settled disputes" />;
  return (
    <Table style={{ overflowWrap: "anywhere" }}>
      <TableHead columns={["Frame", "Answers", "Decision"]} hasActions />
      <Table.Tbody>
        {disputes.map((dispute) => {
          const { clip, opinions, decision } = dispute;
          return (
            <Table.Tr key={clip.id}>
              <Table.Td>
                <Anchor
                  component={Link}
                  to={editorPath(project.id, clip.video_id, {
                    seconds: clip.time_s,
                    trackId: clip.track_id,
                  })}
                  size="sm"
                >
                  {clip.video_name}
                </Anchor>{" "}
                at {clock(clip.time_s)}
              </Table.Td>
              <Table.Td>
                <Opinions opinions={opinions} size="sm" />
              </Table.Td>
              <Table.Td>
                {decision && (
                  <>
                    <b>{phaseName(project, decision.phase_id)}</b>
                    <Text size="sm" c="dimmed">
                      {decision.author.name}, {moment(decision.created_at)}
                    </Text>
                  </>
                )}
              </Table.Td>
              <Table.Td w={110} ta="right">
                <Button
                  variant="default"
                  size="xs"
                  disabled={reopen.isPending}
                  // The second click of a double click could land on the row that moves up.
                  onClick={(event) => event.detail < 2 && reopen.mutate(dispute)}
                >
                  Reopen
                </Button>
              </Table.Td>
            </Table.Tr>
          );
        })}
      </Table.Tbody>
    </Table>
  );
}
