import { Button, NativeSelect, Stack, Table, Text } from "@mantine/core";
import { useState } from "react";
import { useNavigate } from "react-router";

import type { Schemas } from "@/api/client";
import { useNouns } from "@/shared/kinds";
import { useProject } from "@/shared/project";
import { DialogActions } from "@/shared/ui/DialogButton";
import { Refusal } from "@/shared/ui/Refusal";
import { TableHead } from "@/shared/ui/TableHead";

import { useImportModel } from "./api";
import { ModelCard } from "./ModelCard";

type Match = Schemas["PhaseMatch"];

interface Props {
  preview: Schemas["ModelPreview"] & { upload_id: string };
  onCancel: () => void;
}

export function ImportForm({ preview, onCancel }: Props) {
  const { videos } = useNouns();
  const navigate = useNavigate();
  const importing = useImportModel();
  const [matches, setMatches] = useState(() =>
    preview.matches.toSorted((a, b) => Number(!!a.phase_id) - Number(!!b.phase_id)),
  );
  const chosen = matches.flatMap(({ name, phase_id }) => (phase_id ? [[name, phase_id]] : []));

  function submit() {
    importing.mutate(
      { upload_id: preview.upload_id, phases: Object.fromEntries(chosen) },
      { onSuccess: ({ id }) => void navigate(String(id)) },
    );
  }
  return (
    <Stack>
      {matches.length > 0 && <PhaseMatches matches={matches} onChange={setMatches} />}
      <ModelCard origin={preview.origin} />
      <Text size="sm" fw={600}>
        {preview.becomes_active
          ? `The project has no model yet, so this one becomes active and reads its ${videos}.`
          : "The active model stays, until you make this one active."}
      </Text>
      <Refusal error={importing.error} />
      <DialogActions onCancel={onCancel}>
        <Button
          disabled={chosen.length < matches.length}
          loading={importing.isPending}
          onClick={submit}
        >
          Import
        </Button>
      </DialogActions>
    </Stack>
  );
}

function PhaseMatches({
  matches,
  onChange,
}: {
  matches: Match[];
  onChange: (to: Match[]) => void;
}) {
  const { phases } = useProject();
  const options = phases.map(({ id, name }) => ({ value: String(id), label: name }));
  const unknown = phases.filter(
    ({ id, kind }) => kind === "phase" && matches.every(({ phase_id }) => phase_id !== id),
  );
  const choose = (match: Match, phase_id: number) =>
    onChange(matches.map((each) => (each === match ? { ...each, phase_id } : each)));
  return (
    <>
      <Table layout="fixed" verticalSpacing={4}>
        <TableHead columns={["In the model", "In the project"]} />
        <Table.Tbody>
          {matches.map((match) => (
            <Table.Tr key={match.name}>
              <Table.Td style={{ overflowWrap: "anywhere" }}>{match.name}</Table.Td>
              <Table.Td>
                <NativeSelect
                  aria-label={`Match for ${match.name}`}
                  data={[{ value: "", label: "No match: choose…", disabled: true }, ...options]}
                  value={match.phase_id ?? ""}
                  error={!match.phase_id}
                  onChange={({ target }) => choose(match, Number(target.value))}
                />
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {unknown.length > 0 && (
        <Text size="sm" c="yellow.4" style={{ overflowWrap: "anywhere" }}>
          The model will never suggest: {unknown.map(({ name }) => name).join(", ")}.
        </Text>
      )}
    </>
  );
}
