import { Button, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { useNavigate } from "react-router";

import type { Schemas } from "@/api/client";
import { plural } from "@/shared/format";
import { NumberField } from "@/shared/forms/NumberField";
import { LEFT_OUT, PhaseMatches, unmatchedFirst } from "@/shared/rounds/PhaseMatches";
import { DialogActions } from "@/shared/ui/DialogButton";
import { Refusal } from "@/shared/ui/Refusal";
import { useVideoNames } from "@/shared/videos/search";
import { VideoMultiPicker } from "@/shared/videos/VideoPicker";

import { useImportPredictions } from "./api";

interface Props {
  files: File[];
  preview: Schemas["PredictionPreview"];
  onCancel: () => void;
}

export function PredictionsForm({ files, preview, onCancel }: Props) {
  const [navigate, names] = [useNavigate(), useVideoNames(preview.video_ids)];
  const importing = useImportPredictions(files);
  const [matches, setMatches] = useState(() => unmatchedFirst(preview.matches));
  const [learned, setLearned] = useState<number[]>([]);
  const [fps, setFps] = useState(25);
  const isRate = fps >= 0.001 && fps <= 1000;

  function submit() {
    importing.mutate(
      {
        phases: matches.map(
          ({ name, phase_id }) => `${name}=${phase_id === LEFT_OUT ? "" : phase_id}`,
        ),
        fps: preview.needs_fps ? fps : undefined,
        learned_video_ids: learned,
        leave_out_unmatched: true,
      },
      { onSuccess: ({ id }) => void navigate(String(id)) },
    );
  }
  return (
    <Stack>
      <Text size="sm" lineClamp={3}>
        For {plural(preview.video_ids.length, "operation")}: {names}.
      </Text>
      {preview.unmatched_videos.length > 0 && (
        <Text size="sm" c="yellow.4" lineClamp={3}>
          Left out, as the project has no such operation: {preview.unmatched_videos.join(", ")}.
        </Text>
      )}
      {preview.needs_fps && (
        <NumberField
          label="Frames a second"
          description="The files count frames, and are not as long as their videos. At what rate do they count?"
          styles={{ wrapper: { width: 120 } }}
          hasDecimals
          value={fps}
          error={!isRate}
          onChange={setFps}
        />
      )}
      <PhaseMatches mayLeaveOut matches={matches} onChange={setMatches} />
      <VideoMultiPicker
        label="Operations that the model was trained on"
        description="Their patients are left out whenever it is measured, as they would flatter it."
        value={learned}
        onChange={setLearned}
      />
      <Text size="sm" fw={600}>
        {preview.becomes_active
          ? "There is no model yet, so these become the pre-labels and choose the questions."
          : "The active model stays, until you make this one active."}
      </Text>
      <Refusal error={importing.error} />
      <DialogActions onCancel={onCancel}>
        <Button
          disabled={!isRate || matches.some(({ phase_id }) => !phase_id)}
          loading={importing.isPending}
          onClick={submit}
        >
          Import
        </Button>
      </DialogActions>
    </Stack>
  );
}
