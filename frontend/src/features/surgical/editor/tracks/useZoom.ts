import { useMemo, useState } from "react";

import { centred, isInSight, panned, type View, zoomed } from "./view";

export type Zoom = ReturnType<typeof useZoom>;

/** The view, which follows the playhead whenever that moves out of sight. */
export function useZoom(durationS: number, playheadS: number) {
  const [view, setView] = useState<View>({ startS: 0, lengthS: durationS });
  const [followedS, setFollowedS] = useState(playheadS);
  if (followedS !== playheadS) {
    setFollowedS(playheadS);
    if (!isInSight(view, playheadS)) setView(centred(view, durationS, playheadS));
  }

  // Shares are of the view's width, so that none of these changes as the view does.
  const moves = useMemo(
    () => ({
      pan: (share: number) => setView((now) => panned(now, durationS, share * now.lengthS)),
      zoomAt: (share: number, factor: number) =>
        setView((now) => zoomed(now, durationS, factor, now.startS + share * now.lengthS)),
      centre: (timeS: number) => setView((now) => centred(now, durationS, timeS)),
      fit: () => setView({ startS: 0, lengthS: durationS }),
    }),
    [durationS],
  );

  const zoomOnPlayhead = (factor: number) =>
    setView((now) => centred(zoomed(now, durationS, factor, playheadS), durationS, playheadS));

  return { view, ...moves, closer: () => zoomOnPlayhead(2), further: () => zoomOnPlayhead(0.5) };
}
