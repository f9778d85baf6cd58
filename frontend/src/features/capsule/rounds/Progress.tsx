import type { Schemas } from "@/api/client";
import { Section } from "@/shared/ui/Page";
import { Curve } from "@/shared/rounds/Curve";
import { pointsOf } from "@/shared/rounds/points";

import { measuresOf } from "./measures";

/** Whether the rounds helped. Shown once two have been measured. */
export default function Progress({ rounds }: { rounds: Schemas["Round"][] }) {
  const points = pointsOf(rounds, measuresOf, (model) => model.version);
  if (points.length < 2) return null;
  return (
    <Section
      title="Round by round"
      description="Rounds are comparable while the validation studies and their verdicts stay the same."
    >
      <Curve points={points} axis="Round" />
    </Section>
  );
}
