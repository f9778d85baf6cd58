import type { Schemas } from "@/api/client";
import type { KeyList } from "@/shared/keys/KeyHelp";
import { phaseKeys } from "@/features/surgical/phases";

/** The keys of `Choices`, `ClipView` and `WatchMore`. */
export const clipKeys = (project: Schemas["Project"]): KeyList => ({
  Phases: [...phaseKeys(project), ["U", "Unsure"]],
  "The clip": [
    ["Space", "Replay"],
    ["- +", "Slower, faster"],
    ["W", "Watch more of the operation"],
  ],
  "While watching more": [
    ["Space", "Play or pause"],
    ["← →", "Ten seconds back or on"],
    ["Home", "Go to the frame"],
    ["W Esc", "Back to the question"],
  ],
});
