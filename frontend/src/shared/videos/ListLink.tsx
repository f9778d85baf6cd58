import { Button } from "@mantine/core";
import { Link } from "react-router";

import { useListPath, useNouns } from "@/shared/kinds";

export function ListLink() {
  return (
    <Button component={Link} to={useListPath()} variant="default">
      Go to the {useNouns().videos}
    </Button>
  );
}
