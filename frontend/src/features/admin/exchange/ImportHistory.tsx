import { Button, Stack, Table, Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { DialogActions, DialogButton } from "@/shared/ui/DialogButton";
import { moment, plural } from "@/shared/format";
import { Loaded } from "@/shared/ui/Loaded";
import { Name } from "@/shared/ui/Name";
import { Section } from "@/shared/ui/Page";
import { Refusal } from "@/shared/ui/Refusal";

import { useImportJob, useImports, useUndoImport } from "./api";
import { ImportProgress } from "./PendingImports";
import { someOf } from "./wording";

export function ImportHistory() {
  return (
    <Section title="Earlier imports" description="Undoing one brings back what it replaced.">
      <Loaded query={useImports()}>
        {(imports) =>
          imports.length ? (
            <Table.ScrollContainer minWidth={600} maxHeight={320} type="native">
              <Table>
                <Table.Tbody>
                  {imports.map((each) => (
                    <Row key={each.id} entry={each} />
                  ))}
                </Table.Tbody>
              </Table>
            </Table.ScrollContainer>
          ) : (
            <Text size="sm">Nothing has been imported yet.</Text>
          )
        }
      </Loaded>
    </Section>
  );
}

function Row({ entry }: { entry: Schemas["Import"] }) {
  const { author, undone_at, undone_by, video_names } = entry;
  return (
    <Table.Tr c={undone_at ? "dimmed" : undefined}>
      <Table.Td style={{ overflowWrap: "anywhere" }}>
        {someOf(entry.file_names)}
        <Text size="xs" c="dimmed">
          {video_names.length
            ? `${plural(entry.labels, "label")} for ${someOf(video_names)}`
            : "Its videos have been deleted"}
        </Text>
      </Table.Td>
      <Table.Td w={170}>
        <Name>{author?.name ?? "Command line"}</Name>
        <Text size="xs" c="dimmed">
          {moment(entry.applied_at)}
        </Text>
      </Table.Td>
      <Table.Td w={190} ta="right">
        {undone_at ? (
          <>
            <Name maw={190}>{`Undone by ${undone_by?.name}`}</Name>
            <Text size="xs">{moment(undone_at)}</Text>
          </>
        ) : (
          <DialogButton label="Undo" size="xs" variant="default">
            {(close) => <UndoForm entry={entry} onClose={close} />}
          </DialogButton>
        )}
      </Table.Td>
    </Table.Tr>
  );
}

function UndoForm({ entry, onClose }: { entry: Schemas["Import"]; onClose: () => void }) {
  const undo = useUndoImport(entry.id);
  const job = useImportJob(entry.id);
  if (job) return <ImportProgress job={job} />;
  return (
    <Stack>
      <Text size="sm">
        This takes away what {someOf(entry.file_names)} brought, and brings back what it replaced.
        Work done since is kept. Models that were trained on it stay as they are.
      </Text>
      <Refusal error={undo.error} />
      <DialogActions onCancel={onClose}>
        <Button color="red" loading={undo.isPending} onClick={() => undo.mutate()}>
          Undo the import
        </Button>
      </DialogActions>
    </Stack>
  );
}
