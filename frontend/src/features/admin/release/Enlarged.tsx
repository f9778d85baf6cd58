import { Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { mediaOf, stillUrl } from "@/api/media";

import { flippedRegion, hasRegion } from "./flips";
import classes from "./release.module.css";

type Region = Schemas["MaskedRegion"];

interface Props {
  video: Schemas["Video"];
  sheet: Schemas["ContactSheet"];
  sample: number;
  regions: Region[];
  onChange: (regions: Region[]) => void;
}

const share = (value: number) => `${100 * value}%`;

/** One picture, large enough to read, under the regions. */
export function Enlarged({ video, sheet, sample, regions, onChange }: Props) {
  const drawn = sheet.regions.filter((each) => !hasRegion(sheet.proposed_regions, each));
  const offered = [...sheet.proposed_regions, ...drawn];
  return (
    <div className={classes.enlarged}>
      <div className={classes.still}>
        <img src={stillUrl(mediaOf(video), sample)} alt="The chosen frame, enlarged" />
        {offered.map((region, place) => (
          <button
            key={place}
            type="button"
            className={classes.region}
            data-flips
            aria-label={`Black out region ${place + 1}`}
            aria-pressed={hasRegion(regions, region)}
            style={{
              left: share(region.left),
              top: share(region.top),
              width: share(region.right - region.left),
              height: share(region.bottom - region.top),
            }}
            onClick={() => onChange(flippedRegion(regions, region))}
          />
        ))}
      </div>
      <Text size="xs" c="dimmed" mt={4}>
        {offered.length
          ? "Yellow regions will be black in every frame. Is any name outside them?"
          : "If you can read a name or a date here, cover it with “Edit mask”."}
      </Text>
    </div>
  );
}
