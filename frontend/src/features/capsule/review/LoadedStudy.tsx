import { Stack } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

import type { Schemas } from "@/api/client";
import { EmptyState } from "@/shared/ui/EmptyState";
import { Loaded } from "@/shared/ui/Loaded";
import { ListLink } from "@/shared/videos/ListLink";
import { NotReady } from "@/shared/videos/NotReady";

interface Props<Data> {
  video: Schemas["Video"];
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** A study has its pictures a good while before it is cut into segments. */
export function LoadedStudy<Data>({ video, query, children }: Props<Data>) {
  if (query.data || video.state === "ready") return <Loaded query={query}>{children}</Loaded>;
  return (
    <EmptyState title={`“${video.name}” cannot be read just now`} action={<ListLink />}>
      <Stack>
        It opens here once it has been processed. Saved findings and verdicts are kept.
        <NotReady video={video} />
      </Stack>
    </EmptyState>
  );
}
