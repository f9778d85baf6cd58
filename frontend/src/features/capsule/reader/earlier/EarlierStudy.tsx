import { CloseButton, Group, NativeSelect, Text } from "@mantine/core";
import { useMemo, useState } from "react";
import type { Schemas } from "@/api/client";
import type { Reader } from "@/features/capsule/reader/useReader";
import { useReading } from "@/features/capsule/review/api";
import type { Review } from "@/features/capsule/review/changes";
import { REVIEW } from "@/features/capsule/review/useReview";
import { useSaved } from "@/features/capsule/review/useSaved";
import { day } from "@/shared/format";
import { EmptyState } from "@/shared/ui/EmptyState";
import { Loaded } from "@/shared/ui/Loaded";
import { useVideo } from "@/shared/videos/api";
import { useFirstVideos } from "@/shared/videos/search";
import classes from "./earlier.module.css";
import { EarlierFrame } from "./EarlierFrame";
import { earlierStudies } from "./matching";

type Video = Schemas["Video"];

const titleOf = ({ recorded_on, name }: Video) =>
  `${recorded_on ? day(recorded_on) : "No date given"} · ${name}`;

/** Only looked at: it has no progress to report, so none of its frames counts as displayed. */
export function EarlierStudy({ reader }: { reader: Reader }) {
  const { study, comparison } = reader;
  const videos = useFirstVideos({ patient_code: study.video.patient_code, order: "newest" });
  const [chosenId, choose] = useState<number>();
  const offered = useMemo(
    () => earlierStudies(videos.data?.rows ?? [], study.video),
    [videos.data, study.video],
  );
  const chosen = offered.find(({ id }) => id === chosenId) ?? offered[0];
  return (
    <section className={classes.earlier} aria-label="Earlier study">
      <Group gap="xs" wrap="nowrap">
        <Text size="sm" fw={600} c="grape.3" flex="none">
          Earlier study
        </Text>
        {offered.length > 1 ? (
          <NativeSelect
            aria-label="Study to compare with"
            size="xs"
            flex={1}
            data={offered.map((video) => ({ value: String(video.id), label: titleOf(video) }))}
            value={chosen?.id}
            onChange={({ currentTarget }) => {
              choose(Number(currentTarget.value));
              comparison.setOffset(0);
            }}
          />
        ) : (
          <Text size="sm" flex={1} truncate>
            {chosen && titleOf(chosen)}
          </Text>
        )}
        <CloseButton size="sm" aria-label="Close the earlier study" onClick={comparison.toggle} />
      </Group>
      <Loaded query={videos}>
        {() =>
          chosen ? (
            <Chosen key={chosen.id} reader={reader} videoId={chosen.id} />
          ) : (
            <EmptyState title="No earlier study">
              This project has none with the patient code {study.video.patient_code}.
            </EmptyState>
          )
        }
      </Loaded>
    </section>
  );
}

/** Fetched afresh, since the list may be from before a mask. */
function Chosen({ reader, videoId }: { reader: Reader; videoId: number }) {
  return (
    <Loaded query={useVideo(videoId)}>
      {(video) =>
        video.state === "ready" ? (
          <WithReview key={video.mask_revision} reader={reader} video={video} />
        ) : (
          <EmptyState title="It cannot be shown just now">
            It appears here once it has been processed.
          </EmptyState>
        )
      }
    </Loaded>
  );
}

function WithReview(props: { reader: Reader; video: Video }) {
  const { query } = useSaved(props.video, REVIEW);
  return <Loaded query={query}>{(review) => <WithReading {...props} review={review} />}</Loaded>;
}

function WithReading(props: { reader: Reader; video: Video; review: Review }) {
  return (
    <Loaded query={useReading(props.video.id, props.review.reading_id)}>
      {(reading) => <EarlierFrame {...props} reading={reading} />}
    </Loaded>
  );
}
