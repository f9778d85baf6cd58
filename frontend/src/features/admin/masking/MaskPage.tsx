import { clamp } from "@mantine/hooks";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { mediaOf, stillUrl } from "@/api/media";
import { clock } from "@/shared/format";
import { Loaded } from "@/shared/Loaded";
import { useFootage } from "@/shared/player/useFootage";
import { usePlayer } from "@/shared/player/usePlayer";
import { useProject } from "@/shared/project";
import { RoutedVideo } from "@/shared/videos/RoutedVideo";
import { useFrameTimes, useMask } from "./api";
import { Workbench } from "./Workbench";

interface Props {
  video: Schemas["Video"];
  saved: Schemas["VideoMask"];
}

export function MaskPage() {
  return <RoutedVideo>{(video) => <Pictured video={video} />}</RoutedVideo>;
}

function Pictured({ video }: Pick<Props, "video">) {
  const Kind = useProject().kind === "capsule" ? Study : Operation;
  return <Loaded query={useMask(video)}>{(saved) => <Kind video={video} saved={saved} />}</Loaded>;
}

function Study({ video, saved }: Props) {
  const [frame, setFrame] = useState(0);
  const frames = video.frames ?? 0;
  const seek = (wanted: number) => setFrame(clamp(wanted, 0, frames - 1));
  return (
    <Workbench viewer={{ video, frames, frame, seek }} saved={saved}>
      <img src={stillUrl(mediaOf(video), frame)} alt={`Frame ${frame}`} />
    </Workbench>
  );
}

function Operation(props: Props) {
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
      <video ref={videoRef} aria-label="Operation" muted playsInline />
      {player.hasFailed && <p role="alert">The video could not be loaded. Reload the page.</p>}
    </Workbench>
  );
}
