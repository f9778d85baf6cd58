import { Group, Text } from "@mantine/core";
import { type PointerEvent, useRef } from "react";
import type { Schemas } from "@/api/client";
import { type Media, thumbnailUrl } from "@/api/media";
import { phaseName } from "@/features/surgical/phases";
import { useProject } from "@/shared/project";
import { samplesOf } from "./api";
import classes from "./boundary.module.css";

interface Props {
  media: Media;
  filmstrip: Schemas["Filmstrip"];
  selected: number;
  hasPictures: boolean;
  onSelect?: (sample: number) => void;
  onChoose: (sample: number) => void;
}

/** Every sample of a gap, coloured as it would be if the later phase started at `selected`. */
export function Filmstrip({ media, filmstrip, selected, hasPictures, onSelect, onChoose }: Props) {
  const project = useProject();
  const isByFinger = useRef(false);

  /** A finger covers several frames and cannot hover, so it only picks, and never answers. */
  function slide({ pointerType, currentTarget, clientX }: PointerEvent) {
    isByFinger.current = pointerType === "touch";
    if (!isByFinger.current) return;
    const { left, width } = currentTarget.getBoundingClientRect();
    onSelect?.(
      filmstrip.first_sample + Math.floor(((clientX - left) / width) * filmstrip.times_s.length),
    );
  }

  return (
    <div>
      <fieldset
        className={classes.strip}
        aria-label="Filmstrip"
        onPointerDown={slide}
        onPointerMove={slide}
      >
        {samplesOf(filmstrip).map((sample, place) => (
          <button
            key={sample}
            type="button"
            tabIndex={-1}
            aria-label={`Frame ${place + 1}`}
            aria-current={sample === selected}
            data-after={sample >= selected || undefined}
            // The first was answered as the phase before.
            disabled={place === 0}
            // Not on entering: a strip that appears under a resting pointer picks nothing.
            onMouseMove={() => onSelect?.(sample)}
            onMouseDown={(event) => event.preventDefault()}
            onClick={(event) => event.detail < 2 && !isByFinger.current && onChoose(sample)}
          >
            {hasPictures && <img src={thumbnailUrl(media, sample)} alt="" draggable={false} />}
          </button>
        ))}
      </fieldset>
      <Group justify="space-between" wrap="nowrap" mt={2}>
        <Text size="sm" fw={600} truncate>
          Before: {phaseName(project, filmstrip.phase_before_id)}
        </Text>
        <Text size="sm" fw={600} truncate>
          After: {phaseName(project, filmstrip.phase_after_id)}
        </Text>
      </Group>
    </div>
  );
}
