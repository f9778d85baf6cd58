import { clamp } from "@mantine/hooks";
import { useState } from "react";

import type { Schemas } from "@/api/client";
import { mediaOf, stillUrl } from "@/api/media";
import { capitalised, clock } from "@/shared/format";
import { type MaskProps as Props, useKind } from "@/shared/kinds";
import { Loaded } from "@/shared/Loaded";
import { useFootage } from "@/shared/player/useFootage";
import { usePlayer } from "@/shared/player/usePlayer";
import { RoutedVideo } from "@/shared/videos/RoutedVideo";

import { useFrameTimes, useMask } from "./api";
import { Workbench } from "./Workbench";

export function MaskPage() {
  return <RoutedVideo>{(video) => <Pictured video={video} />}</RoutedVideo>;
}

function Pictured({ video }: Pick<Props, "video">) {
  const Viewer = useKind().videos.isPlayable ? Playable : Stills;
  return (
    <Loaded query={useMask(video)}>{(saved) => <Viewer video={video} saved={saved} />}</Loaded>
  );
}

function Stills({ video, saved }: Props) {
  const [frame, setFrame] = useState(0);
  const frames = video.frames ?? 0;
  const seek = (wanted: number) => setFrame(clamp(wanted, 0, frames - 1));
  return (
    <Workbench viewer={{ video, frames, frame, seek }} saved={saved}>
      <img src={stillUrl(mediaOf(video), frame)} alt={`Frame ${frame}`} />
    </Workbench>
  );
}

function Playable(props: Props) {
  return (
    <Loaded query={useFrameTimes(props.video.id)}>
      {(frameTimes) => <Playing {...props} frameTimes={frameTimes} />}
    </Loaded>
  );
}

function Playing({ video, saved, frameTimes }: Props & { frameTimes: Schemas["FrameTimes"] }) {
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
    <Workbench viewer={viewer} saved={saved}>
      <video ref={videoRef} aria-label={capitalised(useKind().nouns.video)} muted playsInline />
      {player.hasFailed && <p role="alert">The video could not be loaded. Reload the page.</p>}
    </Workbench>
  );
}
