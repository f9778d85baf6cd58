import { Alert, Button, Stack } from "@mantine/core";
import { IconArrowLeft, IconFileTypePdf } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "react-router";

import { day } from "@/shared/format";
import { Loaded } from "@/shared/Loaded";
import { Page } from "@/shared/Page";
import { useUser } from "@/shared/session";

import { type OfReport, previewUrl, reportQuery } from "./api";
import { Draft } from "./Draft";
import classes from "./report.module.css";
import { Sheet } from "./Sheet";
import { Versions } from "./Versions";

export function ReportPage() {
  const videoId = Number(useParams().videoId);
  return (
    <Loaded query={useQuery(reportQuery(videoId))}>
      {(state) => <Report key={videoId} videoId={videoId} state={state} />}
    </Loaded>
  );
}

function Report({ videoId, state }: OfReport) {
  const { patient_code, recorded_on, study_name, signed_at, version } = state.report;
  const { holder } = state;
  const user = useUser();
  // Writing makes one the reader, in whose name the frames count as displayed.
  const isMine = holder ? holder.id === user.id : user.role === "physician";
  const actions = (
    <>
      <Button
        component={Link}
        to=".."
        relative="path"
        variant="default"
        leftSection={<IconArrowLeft size={16} />}
      >
        Open the study
      </Button>
      {!(signed_at && state.versions.at(-1)?.is_withheld) && (
        <Button
          component="a"
          href={previewUrl(videoId)}
          target="_blank"
          variant="default"
          leftSection={<IconFileTypePdf size={16} />}
        >
          {signed_at ? "Open PDF" : "Preview PDF"}
        </Button>
      )}
    </>
  );
  return (
    <Page
      title={`Report for patient ${patient_code}`}
      description={`${recorded_on ? day(recorded_on) : "No date"} · ${study_name}`}
      actions={actions}
    >
      <div className={classes.columns}>
        <Stack className={classes.side}>
          {!signed_at && isMine && <Draft key={version} videoId={videoId} state={state} />}
          {!signed_at && !isMine && (
            <Alert color="blue" role="status">
              {holder && `This study is with ${holder.name}. `}Its reader writes the report. To take
              the review, open the study.
            </Alert>
          )}
          {state.versions.length > 0 && <Versions videoId={videoId} state={state} />}
        </Stack>
        <Sheet state={state} />
      </div>
    </Page>
  );
}
