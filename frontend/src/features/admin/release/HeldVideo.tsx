import { Button, Text } from "@mantine/core";
import { useEffect, useRef, useState } from "react";
import { useLocation } from "react-router";

import { moment } from "@/shared/format";
import { Loaded } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Page";
import { OriginalName } from "@/shared/videos/OriginalName";
import { Unfinished } from "@/shared/videos/NotReady";
import { sheetAnchor } from "@/shared/videos/release";

import { useSheet } from "./api";
import classes from "./release.module.css";
import { Sheet, type SheetProps } from "./Sheet";

export function HeldVideo({ video, onCheck }: SheetProps) {
  const [isOpened, setIsOpened] = useState(false);
  const isScreened = video.state === "held";
  const ref = useRef<HTMLDivElement>(null);
  const isAskedFor = useLocation().hash === `#${sheetAnchor(video)}`;
  useEffect(() => {
    if (isAskedFor) ref.current?.scrollIntoView();
  }, [isAskedFor]);

  const by = video.added_by ? ` by ${video.added_by.name}` : "";
  return (
    <div ref={ref} className={classes.held} data-sheet>
      <Section title={video.name} description={`Added${by}, ${moment(video.created_at)}`}>
        <OriginalName video={video} />
        {!isScreened && <Unfinished video={video} />}
        {!isScreened && isOpened && (
          <Text size="sm" c="yellow.4">
            Nothing has been proposed, and a face can lie between these pictures. “Edit mask” shows
            every frame.
          </Text>
        )}
        {isScreened || isOpened ? (
          <LoadedSheet video={video} onCheck={onCheck} />
        ) : (
          <Button variant="default" mr="auto" onClick={() => setIsOpened(true)}>
            Look through it without a proposal
          </Button>
        )}
      </Section>
    </div>
  );
}

function LoadedSheet(props: SheetProps) {
  const query = useSheet(props.video);
  // A sheet that someone has changed has to be looked at anew.
  return (
    <Loaded query={query}>
      {(sheet) => <Sheet key={sheet.revision} sheet={sheet} {...props} />}
    </Loaded>
  );
}
