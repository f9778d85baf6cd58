import { Stack } from "@mantine/core";
import type { Schemas } from "@/api/client";
import clipClasses from "@/shared/clips/clips.module.css";
import { EmptyState } from "@/shared/EmptyState";
import { Loaded } from "@/shared/Loaded";
import { useFootage } from "@/shared/player/useFootage";
import { usePlayer } from "@/shared/player/usePlayer";
import { useUser } from "@/shared/session";
import { ListLink } from "@/shared/videos/ListLink";
import { NotReady } from "@/shared/videos/NotReady";
import { RoutedVideo } from "@/shared/videos/RoutedVideo";
import { type Opening, useOpening } from "./api";
import { commandsFor } from "./commands";
import classes from "./editor.module.css";
import { Refused } from "./Refused";
import { Screen } from "./Screen";
import { SidePanel } from "./SidePanel";
import { StatusLine } from "./StatusLine";
import { Timeline } from "./Timeline";
import { Transport } from "./Transport";
import { useEditing } from "./useEditing";
import { useEditorKeys } from "./useEditorKeys";
import { useZoom } from "./useZoom";

interface Props {
  video: Schemas["Video"];
}

export function EditorPage() {
  const userId = useUser().id;
  return (
    <RoutedVideo>
      {(video) =>
        video.has_pictures ? (
          <Decoded key={`${video.id}.${video.mask_revision}.${userId}`} video={video} />
        ) : (
          <NotDecoded video={video} />
        )
      }
    </RoutedVideo>
  );
}

function NotDecoded({ video }: Props) {
  return (
    <EmptyState title={`“${video.name}” cannot be watched yet`} action={<ListLink />}>
      <Stack>
        It opens here once its video has been {video.frames === null ? "processed" : "masked"}.
        <NotReady video={video} />
      </Stack>
    </EmptyState>
  );
}

function Decoded({ video }: Props) {
  return (
    <Loaded query={useOpening(video.id)}>
      {(opening) => <Editor video={video} {...opening} />}
    </Loaded>
  );
}

function Editor({ video, frameTimes, timeline }: Props & Opening) {
  const footage = useFootage(video, frameTimes);
  const editing = useEditing(timeline, video.name);
  const [videoRef, player] = usePlayer(footage);
  const zoom = useZoom(footage.durationS, footage.timeOf(player.playhead));
  const commands = commandsFor(footage, player, editing);
  useEditorKeys(commands, player, zoom);

  return (
    <div className={clipClasses.desk}>
      <div className={classes.stage}>
        <Screen videoRef={videoRef} player={player} labels={editing.labels} />
        <SidePanel video={video} editing={editing} commands={commands} frame={player.playhead} />
      </div>
      <Refused editing={editing} />
      <Transport footage={footage} player={player} zoom={zoom} commands={commands} />
      <Timeline
        footage={footage}
        player={player}
        zoom={zoom}
        editing={editing}
        isValidation={video.split === "validation"}
      />
      <StatusLine footage={footage} editing={editing} commands={commands} />
    </div>
  );
}
