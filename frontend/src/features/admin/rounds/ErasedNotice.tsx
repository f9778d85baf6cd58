import { Alert } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { plural } from "@/shared/format";

export function ErasedNotice({ model }: { model: Schemas["Model"] }) {
  const erased = model.erased_video_ids;
  if (!erased.length) return null;
  const inEncoder = erased.some((id) => model.encoder_video_ids.includes(id));
  return (
    <Alert
      color="yellow"
      title={`Model ${model.version} learned from ${plural(erased.length, "erased video")}`}
    >
      Its weights keep what they learned from {erased.map((id) => `video #${id}`).join(", ")}.{" "}
      {inEncoder
        ? "So does its fine-tuned encoder, which quick rounds inherit. A thorough round starts afresh."
        : "A new round starts afresh."}
    </Alert>
  );
}
