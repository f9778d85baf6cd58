import { Badge, Group, Text } from "@mantine/core";
import { mediaOf, thumbnailUrl } from "@/api/media";
import { KeyButton } from "@/shared/keys/KeyButton";
import classes from "./viewer.module.css";
import { Screen } from "./Screen";
import { Stepper } from "@/features/capsule/reader/Stepper";
import { describeFrame, MARKS } from "@/features/capsule/reader/study";
import type { Reader } from "@/features/capsule/reader/useReader";

export function Viewer({ reader }: { reader: Reader }) {
  const { study, position, marks, zoom } = reader;
  const { place, segment, direction, speed } = position;
  const mark = marks[place.frame];
  return (
    <section className={classes.viewer} aria-label="Viewer">
      <Group gap="4px 10px" className={classes.transport}>
        <Text size="sm" fw={600} flex="none">
          {describeFrame(study, place.frame)}
        </Text>
        {segment?.flagged && (
          <Badge color="orange" flex="none">
            Flag {study.tilesOf.get(segment)?.[0]?.rank}
          </Badge>
        )}
        {mark && (
          <Badge color={MARKS[mark].color} flex="none">
            {MARKS[mark].name}
          </Badge>
        )}
        <Text size="sm" c="dimmed" flex={1} truncate>
          {zoom.scale > 1 && "Only whole pictures count as displayed."}
        </Text>
        <Stepper
          labels={["Zoom out", "Zoom in"]}
          onStep={zoom.step}
        >{`${zoom.scale.toFixed(1)}×`}</Stepper>
        <KeyButton shortcut="B" onClick={() => position.play(-1)}>
          {direction < 0 ? "Pause" : "Backwards"}
        </KeyButton>
        <KeyButton shortcut="Space" onClick={() => position.play(1)}>
          {direction > 0 ? "Pause" : "Play"}
        </KeyButton>
        <Stepper labels={["Slower", "Faster"]} onStep={position.changeSpeed}>
          {`${speed} a second`}
        </Stepper>
      </Group>
      <Neighbours reader={reader} label="Earlier frames" offsets={[-3, -2, -1]} />
      <Screen reader={reader} />
      <Neighbours reader={reader} label="Later frames" offsets={[1, 2, 3]} />
    </section>
  );
}

/** Too small to count as displayed, and absent during playback, where they would only flicker. */
function Neighbours({
  reader,
  label,
  offsets,
}: {
  reader: Reader;
  label: string;
  offsets: number[];
}) {
  const { study, position } = reader;
  return (
    <div className={classes.neighbours} role="group" aria-label={label}>
      {offsets.map((offset) => {
        const frame = position.place.frame + offset;
        if (position.direction || frame < 0 || frame >= study.frames) return <span key={frame} />;
        return (
          <button key={frame} type="button" tabIndex={-1} onClick={() => position.view(frame)}>
            <img src={thumbnailUrl(mediaOf(study.video), frame)} alt={`Frame ${frame}`} />
            <span>{offset > 0 ? `+${offset}` : `−${-offset}`}</span>
          </button>
        );
      })}
    </div>
  );
}
