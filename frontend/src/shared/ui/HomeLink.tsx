import { Button } from "@mantine/core";
import { Link } from "react-router";

export function HomeLink() {
  return (
    <Button component={Link} to="/" variant="default">
      Go to your projects
    </Button>
  );
}
