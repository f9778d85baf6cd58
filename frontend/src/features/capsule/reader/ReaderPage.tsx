import { useMemo, useState } from "react";

import type { Schemas } from "@/api/client";
import { useReading } from "@/features/capsule/review/api";
import type { Review } from "@/features/capsule/review/changes";
import { LoadedStudy } from "@/features/capsule/review/LoadedStudy";
import {
  useReview,
  useSavedReview,
  type SavedReview,
  type Work,
} from "@/features/capsule/review/useReview";
import { Loaded } from "@/shared/ui/Loaded";
import { useUser } from "@/shared/session";
import { RoutedVideo } from "@/shared/videos/RoutedVideo";

import { StudyBar } from "./bar/StudyBar";
import { Grid } from "./grid/Grid";
import { GridToolbar } from "./grid/GridToolbar";
import { Heading } from "./Heading";
import { Keys } from "./keys/Keys";
import { Notices } from "./Notices";
import classes from "./reader.module.css";
import { studyOf } from "./study";
import { useReader } from "./useReader";
import { Findings } from "./verdicts/Findings";
import { Landmarks } from "./verdicts/Landmarks";
import { RefusedVerdicts } from "./verdicts/RefusedVerdicts";
import { Viewer } from "./viewer/Viewer";

type Video = Schemas["Video"];

export function ReaderPage() {
  const userId = useUser().id;
  return <RoutedVideo>{(video) => <WithReview key={userId} video={video} />}</RoutedVideo>;
}

function WithReview({ video }: { video: Video }) {
  const saved = useSavedReview(video);
  return (
    <LoadedStudy video={video} query={saved.query}>
      {() => <WithReading video={video} saved={saved} />}
    </LoadedStudy>
  );
}

/** Keeps the reading that was opened, whatever is fetched later, until another is asked for. */
function WithReading({ video, saved }: { video: Video; saved: SavedReview }) {
  const work = useReview(video, saved);
  const [status, open] = useState(work.review);
  return (
    <Loaded query={useReading(video.id, status.reading_id)}>
      {(reading) => (
        <Reader key={reading.id} {...{ video, reading, status, work }} onMoved={open} />
      )}
    </Loaded>
  );
}

interface ReaderProps {
  video: Video;
  reading: Schemas["Reading"];
  status: Schemas["StudyStatus"];
  work: Work;
  onMoved: (review: Review) => void;
}

function Reader({ video, reading, status, work, onMoved }: ReaderProps) {
  const study = useMemo(() => studyOf({ video, reading, status }), [video, reading, status]);
  const reader = useReader(study, work);
  return (
    <div className={classes.page}>
      <Heading reader={reader} />
      <Notices reader={reader} onMoved={onMoved} />
      <RefusedVerdicts reader={reader} />
      <div className={classes.middle}>
        <div className={classes.stage}>
          {reader.position.isViewing ? (
            <Viewer reader={reader} />
          ) : (
            <>
              <GridToolbar reader={reader} />
              <Grid reader={reader} />
            </>
          )}
        </div>
        <aside className={classes.side}>
          <Findings reader={reader} />
          {!(reader.verdicts.edited && work.canEdit) && <Landmarks reader={reader} />}
        </aside>
      </div>
      <StudyBar reader={reader} />
      <Keys reader={reader} />
    </div>
  );
}
