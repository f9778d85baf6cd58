import { Button } from "@mantine/core";
import { Link } from "react-router";

import { useProject } from "@/shared/project";

import { releasePath, useHeldVideos } from "./release";

/** Nothing, unless something waits for the user. */
export function ReleaseLink() {
  const path = releasePath(useProject().id);
  const total = useHeldVideos({ limit: 1, offset: 0 }).data?.total;
  if (!total) return null;
  return (
    <Button component={Link} to={path} color="yellow" variant="light">
      {total.toLocaleString("en")} to check and release
    </Button>
  );
}
