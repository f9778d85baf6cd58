import { Button, Checkbox, Group, Stack, Text, Title } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { type CSSProperties, useEffect, useState } from "react";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { percent, plural } from "@/shared/format";
import { maskPath } from "@/shared/videos/release";

import type { Check } from "./api";
import { Enlarged } from "./Enlarged";
import { coverOf, flipped } from "./flips";
import classes from "./release.module.css";
import { Tile } from "./Tile";
import { useSheetMask } from "./useSheetMask";

export interface SheetProps {
  video: Schemas["Video"];
  /** With nothing, once it is no longer to be released. */
  onCheck: (videoId: number, check?: Check) => void;
}

/** Sheets move up as others are released, and a second press of the key must not take them too. */
const GLANCE_MS = 1000;

const GROUPS = [
  { part: "proposed", title: "Outside the body", isRange: true },
  { part: "drawn", title: "Blanked by hand", isRange: true },
  { part: "doubtful", title: "Doubtful", isRange: false },
  { part: "overview", title: "The rest, at even steps", isRange: false },
] as const;

export function Sheet({ video, sheet, onCheck }: SheetProps & { sheet: Schemas["ContactSheet"] }) {
  const { mask, change, check } = useSheetMask(video.id, sheet);
  const [tiles] = useState(() => GROUPS.flatMap(({ part }) => sheet[part]));
  const [sample, setSample] = useState(
    sheet.overview.at(sheet.overview.length / 2)?.samples[0] ?? 0,
  );
  const [seen, setSeen] = useState<ReadonlySet<object>>(new Set());
  const [isSeen] = useDebouncedValue(seen.size === tiles.length, GLANCE_MS);
  const [chosen, setChosen] = useState<boolean>();
  const isChecked = chosen ?? (isSeen && sheet.is_screened);
  useEffect(() => {
    if (!isChecked) return;
    onCheck(video.id, check);
    return () => onCheck(video.id);
  }, [isChecked, video.id, check, onCheck]);

  const frame = tiles.find((tile) => tile.samples.includes(sample))?.start_frame ?? 0;
  const blanked = mask.blanks.reduce((sum, each) => sum + each.end_frame - each.start_frame, 0);
  const shape = { "--shape": (video.width ?? 1) / (video.height ?? 1) } as CSSProperties;
  return (
    <>
      {sheet.by_colour_alone && (
        <Text size="sm" c="yellow.4">
          The encoder could not be loaded, so this proposal goes by colour alone, and may miss skin.
          Look closely.
        </Text>
      )}
      <div className={classes.sheet} style={shape}>
        <Enlarged
          {...{ video, sheet, sample }}
          regions={mask.regions}
          onChange={(regions) => change({ regions })}
        />
        <Stack gap="xs">
          {GROUPS.filter(({ part }) => sheet[part].length).map(({ part, title, isRange }) => (
            <div key={part} role="group" aria-label={title}>
              <Title order={3} size="h6" mb={4}>
                {title}
              </Title>
              <Group gap={6}>
                {sheet[part].map((tile) => (
                  <Tile
                    key={tile.samples[0]}
                    {...{ video, tile, isRange }}
                    cover={coverOf(mask.blanks, tile)}
                    onFlip={() => change({ blanks: flipped(mask.blanks, tile, tiles) })}
                    onPoint={setSample}
                    onSeen={() => setSeen((earlier) => new Set(earlier).add(tile))}
                  />
                ))}
              </Group>
            </div>
          ))}
        </Stack>
      </div>
      <Group gap="sm">
        <Text size="sm" c="dimmed" flex={1}>
          {percent(blanked / (video.frames ?? 1))} of its frames will be blanked, and{" "}
          {plural(mask.regions.length, "region")} covered.
        </Text>
        <Button
          component={Link}
          to={`${maskPath(video)}?frame=${frame}`}
          variant="default"
          data-edits
        >
          Edit mask
        </Button>
        <Checkbox.Card className={classes.tick} checked={isChecked} onChange={setChosen}>
          <Checkbox.Indicator />
          {sheet.is_screened ? "Looked at" : "I have looked through it myself"}
        </Checkbox.Card>
      </Group>
    </>
  );
}
