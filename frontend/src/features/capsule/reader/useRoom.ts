import { useMemo, useRef } from "react";

import type { Review } from "./changes";
import type { Range } from "./ranges";
import { marksOf, type Study } from "./study";
import { useListing } from "./useListing";
import { useLooking } from "./useLooking";
import { usePosition } from "./usePosition";
import { useWork } from "./useReview";
import { useVerdicts } from "./useVerdicts";
import { useZoom } from "./useZoom";

/** What only the grid on screen knows. Tiles are named by their place in the listing. */
interface GridHandle {
  columns: number;
  tilesInView: () => Range;
  scrollToTop: (tile: number) => void;
}

export type Room = ReturnType<typeof useRoom>;

/** Everything that the parts of the reader share. */
export function useRoom(study: Study, opened: Review) {
  const work = useWork(study.video, opened);
  const { findings, dismissals, place } = work.review;
  const marks = useMemo(
    () => marksOf({ findings, dismissals }, study.frames),
    [findings, dismissals, study],
  );
  const listing = useListing(study, work.review);
  const position = usePosition(study, listing, marks, place);
  const looking = useLooking(work, study.reading.id, position.place);
  const verdicts = useVerdicts(work, looking, position);
  const zoom = useZoom(position.isViewing && position.direction === 0);
  const gridRef = useRef<GridHandle>(null);
  return { study, work, marks, listing, position, looking, verdicts, zoom, gridRef };
}
