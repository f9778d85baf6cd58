import { Button, Group, Text } from "@mantine/core";
import { useMemo } from "react";
import { plural } from "@/shared/format";
import { KeyButton } from "@/shared/keys/KeyButton";
import { showMore } from "@/features/capsule/reader/keys/commands";
import { Stepper } from "@/features/capsule/reader/Stepper";
import type { Region, Study } from "@/features/capsule/reader/study";
import type { Reader } from "@/features/capsule/reader/useReader";

/** What the grid holds and why, and the ways to change that. */
export function GridToolbar({ reader }: { reader: Reader }) {
  const { study, grid, marks } = reader;
  const { regions, region, places, tiles } = grid;
  const judged = useMemo(() => {
    const isJudged = (own: number[]) => {
      const verdicts = own.map((place) => marks[tiles[place]!.frame]);
      return verdicts.includes("finding") || verdicts.every(Boolean);
    };
    return [...places.values()].filter(isJudged).length;
  }, [places, tiles, marks]);

  const regionButton = (id: Region["id"] | undefined, name: string, flags: number) => (
    <Button
      key={name}
      size="compact-sm"
      variant={id === region?.id ? "filled" : "default"}
      aria-pressed={id === region?.id}
      onClick={() => grid.chooseRegion(id)}
    >
      {study.hasFlags ? `${name} · ${flags}` : name}
    </Button>
  );

  return (
    <>
      <Text size="sm">
        {describeFlags(study)}{" "}
        {study.hasFlags && !study.status.calibrated && (
          <Text span inherit c="yellow">
            Uncalibrated: how many lesions the flags miss has not been measured.{" "}
          </Text>
        )}
        <Text span inherit c="dimmed">
          {judged.toLocaleString("en")} of {plural(places.size, "segment")} marked.
        </Text>
      </Text>
      <Group gap="4px 12px" justify="end">
        {regions.length > 0 && (
          <Group gap={4} mr="auto" role="group" aria-label="Regions">
            {regionButton(undefined, "Whole study", study.status.flagged)}
            {regions.map(({ id, name, flags }) => regionButton(id, name, flags))}
          </Group>
        )}
        {study.isRanked && (
          <Stepper labels={["Fewer frames", "More frames"]} onStep={grid.changeTogether}>
            {`${plural(grid.together, "frame")} at a time`}
          </Stepper>
        )}
        {grid.unlisted > 0 && (
          <KeyButton shortcut="M" onClick={() => showMore(reader)}>
            Show more ({plural(grid.unlisted, "frame")})
          </KeyButton>
        )}
      </Group>
    </>
  );
}

function describeFlags({ isRanked, status }: Study): string {
  if (status.model_hidden) {
    return "Nothing is flagged: this study checks Endoloop's accuracy, so it is read unaided, in time order.";
  }
  if (status.by_suspected_blood) {
    return "No model yet, so nothing is flagged. The whole study is ordered by suspected blood, from colour alone: other lesions may be anywhere.";
  }
  if (!isRanked) {
    return "Nothing is flagged yet: Endoloop first has to learn from reviewed studies. This is the whole study, in time order.";
  }
  const soFar = status.frames_read === null ? "" : " so far";
  if (status.flagged === 0) {
    return `No segment was flagged${soFar}. That does not make the study normal.`;
  }
  const flagged = `${status.flagged.toLocaleString("en")} of ${plural(status.segments, "segment")}`;
  return `${flagged} flagged${soFar}, likeliest first. Unflagged does not mean normal.`;
}
