import type { Schemas } from "@/api/client";

type Encoder = Schemas["Encoder"];

export function detailsOf({ name, label, size, patches, layer, precision }: Encoder) {
  const details = [
    name !== label && name,
    size && `${size.join(" × ")} pixels`,
    patches && `${patches} patches`,
    layer && `layer ${layer}`,
    precision !== "auto" && precision,
  ];
  return details.filter(Boolean).join(" · ");
}

/** Two encoders may differ only in their size, layer or precision. */
export const nameBeside = (encoder: Encoder, other: Encoder, which: string) =>
  encoder.label === other.label ? `the ${which} ${encoder.label}` : encoder.label;
