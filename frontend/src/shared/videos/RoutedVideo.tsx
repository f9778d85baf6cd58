import { Stack } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { Fragment, type ReactNode } from "react";
import { useParams } from "react-router";

import type { Schemas } from "@/api/client";
import { mediaOf } from "@/api/media";
import { EmptyState } from "@/shared/ui/EmptyState";
import { NoWorkerWarning } from "@/shared/jobs/NoWorkerWarning";
import { useNouns } from "@/shared/kinds";
import { Loaded } from "@/shared/ui/Loaded";
import { withdrawalOf } from "@/shared/news/feed";
import { useMasks, useOnNews } from "@/shared/news/useNews";
import { useProject } from "@/shared/project";
import { useUser } from "@/shared/session";

import { useVideo } from "./api";
import { ListLink } from "./ListLink";
import { NotReady } from "./NotReady";
import { useMayRelease } from "./release";

type Video = Schemas["Video"];

interface Props {
  /** Whether the page also serves whoever is to release it. */
  beforeRelease?: boolean;
  children: (video: Video) => ReactNode;
}

/** The video that the address names. Its children exist only while its pictures may be shown. */
export function RoutedVideo({ beforeRelease, children }: Props) {
  const videoId = Number(useParams().videoId);
  const query = useVideo(videoId);
  const project = useProject();
  const user = useUser();
  const noun = useNouns().video;
  const masks = useMasks();
  const isBeingChecked = useMayRelease(query.data) && beforeRelease;

  // A short video's pictures are back before anyone has read why they went.
  useOnNews(({ what, video_id, actor_id, actor_name }) => {
    if (what !== "masked" || video_id !== videoId || actor_id === user.id) return;
    const message = `${actor_name} has changed the mask of this ${noun}.`;
    notifications.show({ message, autoClose: 8000 });
  });

  if (masks[videoId] === "erased") {
    return (
      <EmptyState title={`This ${noun} has been erased`} action={<ListLink />}>
        An admin has deleted it, with all the work on it.
      </EmptyState>
    );
  }
  return (
    <Loaded query={query}>
      {(video) => {
        if (video.project_id !== project.id) {
          return <EmptyState title={`This project has no such ${noun}`} action={<ListLink />} />;
        }
        if (!(video.has_pictures || isBeingChecked) || withdrawalOf(masks, mediaOf(video))) {
          return <WithoutPictures video={video} />;
        }
        return <Fragment key={`${video.id}.${video.mask_revision}`}>{children(video)}</Fragment>;
      }}
    </Loaded>
  );
}

function WithoutPictures({ video }: { video: Video }) {
  if (video.held_for === "release") {
    return (
      <EmptyState title={`“${video.name}” is waiting to be released`} action={<ListLink />}>
        <Stack>
          It opens here once whoever added it, or an admin, has checked it for faces and names.
          <NotReady video={video} />
        </Stack>
      </EmptyState>
    );
  }
  const waiting = video.held_for ? "is held for an admin" : "is not processed yet";
  const state = video.frames === null ? waiting : "is being masked";
  return (
    <EmptyState title={`“${video.name}” ${state}`} action={<ListLink />}>
      <Stack>
        {video.held_for
          ? "It opens here once an admin keeps it."
          : "It opens here once its pictures are made. Work on it is kept."}
        <NoWorkerWarning kinds={video.state === "processing" ? [video.job.kind] : []} />
        {!video.has_pictures && <NotReady video={video} />}
      </Stack>
    </EmptyState>
  );
}
