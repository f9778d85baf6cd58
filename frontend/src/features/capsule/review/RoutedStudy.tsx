import { Stack } from "@mantine/core";
import type { ReactNode } from "react";

import type { Schemas } from "@/api/client";
import { useUser } from "@/shared/session";
import { EmptyState } from "@/shared/ui/EmptyState";
import { Loaded } from "@/shared/ui/Loaded";
import { ListLink } from "@/shared/videos/ListLink";
import { NotReady } from "@/shared/videos/NotReady";
import { RoutedVideo } from "@/shared/videos/RoutedVideo";

import { type Saved, type Source, useSaved } from "./useSaved";

interface Props<Data, Change> {
  source: Source<Data, Change>;
  children: (saved: Saved<Data, Change>) => ReactNode;
}

/** The study that the address names, once its data has come. */
export function RoutedStudy<Data, Change>(props: Props<Data, Change>) {
  const userId = useUser().id;
  return <RoutedVideo>{(video) => <Study key={userId} video={video} {...props} />}</RoutedVideo>;
}

/** A study has its pictures before it is cut into segments. */
function Study<Data, Change>(props: Props<Data, Change> & { video: Schemas["Video"] }) {
  const { video, source, children } = props;
  const saved = useSaved(video, source);
  if (saved.query.data || video.state === "ready") {
    return <Loaded query={saved.query}>{() => children(saved)}</Loaded>;
  }
  return (
    <EmptyState title={`“${video.name}” cannot be read just now`} action={<ListLink />}>
      <Stack>
        It opens here once it has been processed. Saved findings and verdicts are kept.
        <NotReady video={video} />
      </Stack>
    </EmptyState>
  );
}
