import { Stack } from "@mantine/core";
import { type KeyboardEvent, type MouseEvent, useEffect, useMemo, useState } from "react";
import type { Schemas } from "@/api/client";
import { EmptyState } from "@/shared/EmptyState";
import { Loaded } from "@/shared/Loaded";
import { useUser } from "@/shared/session";
import { ListLink } from "@/shared/videos/ListLink";
import { NotReady } from "@/shared/videos/NotReady";
import { RoutedVideo } from "@/shared/videos/RoutedVideo";
import { useReading } from "./api";
import type { Review } from "./changes";
import { Findings } from "./Findings";
import { Grid } from "./Grid";
import { Heading } from "./Heading";
import { Keys } from "./Keys";
import { Landmarks } from "./Landmarks";
import { ListingBar } from "./ListingBar";
import { Notices } from "./Notices";
import classes from "./reader.module.css";
import { studyOf } from "./study";
import { StudyBar } from "./StudyBar";
import { useReviewQuery } from "./useReview";
import { useRoom } from "./useRoom";
import { Viewer } from "./Viewer";

type Video = Schemas["Video"];

export function ReaderPage() {
  const userId = useUser().id;
  return (
    <RoutedVideo>
      {(video) => <Reviewed key={`${video.id}.${video.mask_revision}.${userId}`} video={video} />}
    </RoutedVideo>
  );
}

function Reviewed({ video }: { video: Video }) {
  const query = useReviewQuery(video);
  const { refetch } = query;
  useEffect(() => {
    if (video.state === "ready") void refetch({ cancelRefetch: false });
  }, [video.state, refetch]);
  if (!query.data && video.state !== "ready") {
    return (
      <EmptyState title={`“${video.name}” cannot be read just now`} action={<ListLink />}>
        <Stack>
          It opens here once it has been processed. Saved findings and verdicts are kept.
          <NotReady video={video} />
        </Stack>
      </EmptyState>
    );
  }
  return <Loaded query={query}>{(review) => <HeldReading video={video} review={review} />}</Loaded>;
}

/** Keeps the reading that was opened, whatever is fetched later, until another is asked for. */
function HeldReading({ video, review }: { video: Video; review: Review }) {
  const [opened, open] = useState(review);
  return (
    <Loaded query={useReading(video.id, opened.reading_id)}>
      {(reading) => <Reader key={reading.id} {...{ video, reading, opened }} onMoved={open} />}
    </Loaded>
  );
}

interface ReaderProps {
  video: Video;
  reading: Schemas["Reading"];
  opened: Review;
  onMoved: (review: Review) => void;
}

function Reader({ video, reading, opened, onMoved }: ReaderProps) {
  const study = useMemo(
    () => studyOf({ video, reading, status: opened }),
    [video, reading, opened],
  );
  const room = useRoom(study, opened);
  return (
    <div className={classes.page} onClick={releaseFocus} onKeyDown={keepActivation}>
      <Heading room={room} />
      <Notices room={room} onMoved={onMoved} />
      <div className={classes.middle}>
        <div className={classes.stage}>
          {room.position.isViewing ? (
            <Viewer room={room} />
          ) : (
            <>
              <ListingBar room={room} />
              <Grid room={room} />
            </>
          )}
        </div>
        <aside className={classes.side}>
          <Findings room={room} />
          {!room.verdicts.edited && <Landmarks room={room} />}
        </aside>
      </div>
      <StudyBar room={room} />
      <Keys room={room} />
    </div>
  );
}

/** After a click, Enter and Space are the reader's keys again. */
function releaseFocus(event: MouseEvent) {
  const isByPointer = event.detail > 0;
  if (isByPointer && document.activeElement instanceof HTMLButtonElement) {
    document.activeElement.blur();
  }
}

/** A button reached with Tab keeps them. */
function keepActivation(event: KeyboardEvent) {
  const isOnControl = event.target instanceof Element && event.target.matches("button, a");
  if (isOnControl && ["Enter", " "].includes(event.key)) event.stopPropagation();
}
