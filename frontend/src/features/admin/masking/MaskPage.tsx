import { clamp } from "@mantine/hooks";
import { useState } from "react";
import { useParams } from "react-router";

import type { Schemas } from "@/api/client";
import { mediaOf, stillUrl } from "@/api/media";
import { capitalised, clock } from "@/shared/format";
import { useKind } from "@/shared/kinds";
import { LeavingWarning } from "@/shared/ui/LeavingWarning";
import { Loaded } from "@/shared/ui/Loaded";
import { useMasks } from "@/shared/news/useNews";
import { useFootage, useFrameTimes } from "@/shared/player/useFootage";
import { usePlayer } from "@/shared/player/usePlayer";
import { RoutedVideo } from "@/shared/videos/RoutedVideo";

import { useMask } from "./api";
import { type EditorProps, MaskEditor } from "./MaskEditor";
import { useMaskDraft } from "./useMaskDraft";

type Props = EditorProps & { video: Schemas["Video"] };

export function MaskPage() {
  const videoId = Number(useParams().videoId);
  return (
    <Loaded query={useMask(videoId)}>
      {(saved) => <DraftedMask key={videoId} videoId={videoId} saved={saved} />}
    </Loaded>
  );
}

/** The draft outlives the pictures, which go when a colleague saves a mask. */
function DraftedMask({ videoId, saved }: Pick<Props, "saved"> & { videoId: number }) {
  const draft = useMaskDraft(videoId, saved);
  const Viewer = useKind().videos.isPlayable ? Playable : Stills;
  const isErased = useMasks()[videoId] === "erased";
  return (
    <>
      <RoutedVideo beforeRelease>
        {(video) => <Viewer video={video} saved={saved} draft={draft} />}
      </RoutedVideo>
      {draft.isChanged && !isErased && (
        <LeavingWarning title="Discard the changes?" action="Discard and leave">
          This mask has changes that are not saved.
        </LeavingWarning>
      )}
    </>
  );
}

function Stills({ video, ...editor }: Props) {
  const [frame, setFrame] = useState(0);
  const frames = video.frames ?? 0;
  const seek = (wanted: number) => setFrame(clamp(wanted, 0, frames - 1));
  return (
    <MaskEditor viewer={{ video, frames, frame, seek }} {...editor}>
      <img src={stillUrl(mediaOf(video), frame)} alt={`Frame ${frame}`} />
    </MaskEditor>
  );
}

function Playable(props: Props) {
  return (
    <Loaded query={useFrameTimes(props.video.id)}>
      {(frameTimes) => <Playing {...props} frameTimes={frameTimes} />}
    </Loaded>
  );
}

function Playing({ video, frameTimes, ...editor }: Props & { frameTimes: Schemas["FrameTimes"] }) {
  const footage = useFootage(video, frameTimes);
  const [videoRef, player] = usePlayer(footage);
  const viewer = {
    video,
    frames: footage.frames,
    frame: player.playhead,
    seek: player.stopAt,
    clockAt: (frame: number) => clock(footage.timeOf(frame)),
    playback: player,
  };
  return (
    <MaskEditor viewer={viewer} {...editor}>
      <video ref={videoRef} aria-label={capitalised(useKind().nouns.video)} muted playsInline />
      {player.hasFailed && <p role="alert">The video could not be loaded. Reload the page.</p>}
    </MaskEditor>
  );
}
