import { Alert, Anchor } from "@mantine/core";
import { Link } from "react-router";

import type { MaskProps } from "@/shared/kinds";

import { reportPath } from "./paths";

export function MaskNotes({ video, saved }: MaskProps) {
  if (!saved.withheld_versions.length) return null;
  return (
    <Alert color="yellow">
      The signed report shows what is now masked, so its version{" "}
      {saved.withheld_versions.join(" and ")} is withheld.{" "}
      <Anchor component={Link} inherit to={reportPath(video)}>
        Open the report
      </Anchor>
    </Alert>
  );
}

export function MaskWarnings({ saved }: MaskProps) {
  return (
    <>
      {saved.reader && (
        <Alert color="yellow">
          {saved.reader.name} is reading this study, and will have to wait. Their work is kept.
        </Alert>
      )}
      {saved.signed_versions.length > 0 && (
        <Alert color="yellow">
          This study has a signed report, which cannot be changed. Versions whose pictures show what
          you mask will be withheld. Copies that were downloaded are beyond reach.
        </Alert>
      )}
    </>
  );
}
