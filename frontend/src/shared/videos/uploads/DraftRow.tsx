import {
  Button,
  Checkbox,
  CloseButton,
  Group,
  NativeSelect,
  Paper,
  Progress,
  Text,
  TextInput,
} from "@mantine/core";
import type { ChangeEvent } from "react";

import { percent } from "@/shared/format";
import { useKind } from "@/shared/kinds";
import { useIsAdmin } from "@/shared/session";
import { type Split, SPLIT_OPTIONS } from "@/shared/videos/SplitSelect";

import { Parts } from "./Parts";
import { type Source, titleOf } from "./sources";
import type { Draft } from "./useUploads";

interface Props {
  draft: Draft;
  disabled: boolean;
  onChange: (changes: Partial<Draft>) => void;
  onCode: (patientCode: string) => void;
  /** Whether it is of the same patient as the video above, if there is one. */
  samePatient?: { is: boolean; set: (is: boolean) => void };
  onRemove: () => void;
  /** Makes it the end of the video above, if there is one. */
  onJoin?: () => void;
  onSeparate: (source: Source) => void;
}

export function DraftRow(props: Props) {
  const { draft, disabled, samePatient, onChange, onCode, onRemove, onJoin, onSeparate } = props;
  const { sources, progress, failure } = draft;
  const field = (name: "name" | "patientCode" | "date" | "device") => ({
    flex: 1,
    disabled,
    value: draft[name],
    onChange: (event: ChangeEvent<HTMLInputElement>) => onChange({ [name]: event.target.value }),
  });
  const isJoined = sources.length > 1;
  const title = isJoined
    ? `One video, from ${sources.length} parts in this order`
    : titleOf(sources[0]!);
  return (
    <Paper role="group" aria-label={title} withBorder p="sm">
      <Group justify="space-between" wrap="nowrap">
        <Text size="sm" c="dimmed" flex={1} truncate>
          {title}
        </Text>
        {samePatient && (
          <Checkbox
            size="xs"
            label="Same patient as above"
            disabled={disabled}
            checked={samePatient.is}
            onChange={({ target }) => samePatient.set(target.checked)}
          />
        )}
        {onJoin && !disabled && (
          <Button variant="subtle" size="compact-xs" onClick={onJoin}>
            Join to the one above
          </Button>
        )}
        {progress === undefined ? (
          <CloseButton aria-label="Remove" size="sm" disabled={disabled} onClick={onRemove} />
        ) : (
          <Text size="sm">{progress ? percent(progress) : "Preparing"}</Text>
        )}
      </Group>
      {isJoined && (
        <Parts
          sources={sources}
          disabled={disabled}
          onReorder={(order) => onChange({ sources: order })}
          onSeparate={onSeparate}
        />
      )}
      <Group gap="xs" wrap="nowrap">
        <TextInput label="Name" placeholder="Automatic" {...field("name")} />
        <TextInput
          label="Patient code"
          placeholder={samePatient?.is ? "As above" : "Automatic"}
          {...field("patientCode")}
          onChange={({ target }) => onCode(target.value)}
        />
        {useKind().videos.hasDateAndDevice && (
          <>
            <TextInput label="Date" type="date" {...field("date")} />
            <TextInput label="Device" {...field("device")} />
          </>
        )}
        {useIsAdmin() && (
          <NativeSelect
            label="Use"
            disabled={disabled}
            data={[{ value: "", label: "Automatic" }, ...SPLIT_OPTIONS]}
            value={draft.split ?? ""}
            onChange={({ target }) => onChange({ split: (target.value as Split) || undefined })}
          />
        )}
      </Group>
      {progress !== undefined && (
        <Progress mt="xs" size="sm" color="teal.6" aria-label="Uploaded" value={progress * 100} />
      )}
      {draft.isWaiting && (
        <Text role="status" size="sm" c="yellow.4" mt="xs">
          The connection is lost. The upload goes on when it is back.
        </Text>
      )}
      {failure && (
        <Text role="alert" size="sm" c="red.4" mt="xs">
          {failure}
        </Text>
      )}
    </Paper>
  );
}
