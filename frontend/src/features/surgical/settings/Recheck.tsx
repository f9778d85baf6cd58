import { Alert, Anchor, Button, List, Stack, Text } from "@mantine/core";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { editorPath } from "@/features/surgical/paths";
import { useTrack } from "@/features/surgical/track";
import { plural } from "@/shared/format";
import { Loaded } from "@/shared/ui/Loaded";
import type { Paged } from "@/shared/paging/usePage";
import { useProject } from "@/shared/project";

import { useOperationsToRecheck } from "./api";

export function RecheckNotice() {
  const operations = useOperationsToRecheck().data;
  if (!operations?.total) return null;
  return (
    <Alert color="yellow" role="status" title="Labels that need another look">
      <RecheckList operations={operations} />
    </Alert>
  );
}

function RecheckList({ operations }: { operations: Paged<Schemas["VideoLabelling"][]> }) {
  const [project, track] = [useProject(), useTrack()];
  const more = operations.total - operations.rows.length;
  return (
    <List size="sm" style={{ overflowWrap: "anywhere" }}>
      {operations.rows.map(({ video_id, video_name, to_recheck }) => (
        <List.Item key={video_id}>
          <Anchor
            component={Link}
            to={editorPath(project.id, video_id, { trackId: track.id })}
            inherit
          >
            {video_name}
          </Anchor>
          : {plural(to_recheck, "label")}
        </List.Item>
      ))}
      {more > 0 && <List.Item>and {plural(more, "more operation")}</List.Item>}
    </List>
  );
}

/** Ends a dialog that changed the phases. */
export function PhasesChanged({ summary, onClose }: { summary: string; onClose: () => void }) {
  return (
    <Stack>
      <Text size="sm">{summary}</Text>
      {useTrack().kind === "exclusive" && <Outcome />}
      <Button ml="auto" autoFocus onClick={onClose}>
        Done
      </Button>
    </Stack>
  );
}

function Outcome() {
  return (
    <Loaded query={useOperationsToRecheck()}>
      {(operations) =>
        operations.total ? (
          <>
            <Text size="sm">
              These labels need another look in the editor. The list stays in Settings until they
              have had it.
            </Text>
            <RecheckList operations={operations} />
          </>
        ) : (
          <Text size="sm">No label needs another look.</Text>
        )
      }
    </Loaded>
  );
}
