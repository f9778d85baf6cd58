import type { Schemas } from "@/api/client";
import clipClasses from "@/features/surgical/clips/clips.module.css";
import { Loaded } from "@/shared/ui/Loaded";
import { useFootage, useFrameTimes } from "@/shared/player/useFootage";
import { usePlayer } from "@/shared/player/usePlayer";
import { RoutedVideo } from "@/shared/videos/RoutedVideo";
import { commandsFor } from "./commands";
import { Conflict } from "./Conflict";
import classes from "./editor.module.css";
import { useEditing } from "./edits/useEditing";
import { useTimeline } from "./edits/useTimeline";
import { Screen } from "./Screen";
import { SidePanel } from "./SidePanel";
import { StatusLine } from "./StatusLine";
import { Timeline } from "./tracks/Timeline";
import { useZoom } from "./tracks/useZoom";
import { Transport } from "./Transport";
import { useEditorKeys } from "./useEditorKeys";

interface Props {
  video: Schemas["Video"];
  frameTimes: Schemas["FrameTimes"];
  timeline: Schemas["Timeline"];
}

export function EditorPage() {
  return <RoutedVideo>{(video) => <Operation video={video} />}</RoutedVideo>;
}

function Operation({ video }: Pick<Props, "video">) {
  const timelineQuery = useTimeline(video.id);
  return (
    <Loaded query={useFrameTimes(video.id)}>
      {(frameTimes) => (
        <Loaded query={timelineQuery}>
          {(timeline) => <Editor video={video} frameTimes={frameTimes} timeline={timeline} />}
        </Loaded>
      )}
    </Loaded>
  );
}

function Editor({ video, frameTimes, timeline }: Props) {
  const footage = useFootage(video, frameTimes);
  const editing = useEditing(video, timeline);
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
      {editing.conflict && <Conflict {...editing.conflict} />}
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
