import { Anchor } from "@mantine/core";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { editorPath } from "@/features/surgical/paths";
import { plural } from "@/shared/format";

interface Props {
  video: Schemas["Video"];
  open: Schemas["OpenThreads"];
}

/** For a list of operations. It leads to the newest thread. */
export function OpenThreads({ video: { id, project_id }, open }: Props) {
  const to = editorPath(project_id, id, { commentId: open.newest_id });
  return (
    <Anchor component={Link} to={to} size="xs" display="block">
      {plural(open.count, "open thread")}
    </Anchor>
  );
}
