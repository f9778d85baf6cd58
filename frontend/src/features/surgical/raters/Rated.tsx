import { type ReactNode, useMemo } from "react";

import type { Schemas } from "@/api/client";
import { useUser } from "@/shared/session";
import { Loaded } from "@/shared/ui/Loaded";

import { openRating, ratingsOf, useRatings } from "./api";
import { type RatedAs, RatedContext } from "./useRated";

interface Props {
  video: Schemas["Video"];
  children: (rated: RatedAs) => ReactNode;
}

/** Its children start afresh whenever another timeline of the operation becomes this person's. */
export function Rated({ video, children }: Props) {
  const query = useRatings([video.id]);
  const { ratings, lock } = ratingsOf(query.data, video.id);
  const ratingId = openRating(ratings, useUser().id)?.id ?? 0;
  const isLocked = !ratingId && !!lock;
  const rated = useMemo(() => ({ ratingId, isLocked }), [ratingId, isLocked]);
  return (
    <Loaded query={query}>
      {() => (
        <RatedContext key={ratingId} value={rated}>
          {children(rated)}
        </RatedContext>
      )}
    </Loaded>
  );
}
