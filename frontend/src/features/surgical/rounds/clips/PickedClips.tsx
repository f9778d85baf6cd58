import { Image, NavLink, ScrollArea, Stack, Text } from "@mantine/core";
import { useState } from "react";

import type { Schemas } from "@/api/client";
import { stillUrl, thumbnailUrl } from "@/api/media";
import { usePickedClips } from "@/features/surgical/rounds/api";
import classes from "@/features/surgical/rounds/rounds.module.css";
import { clock } from "@/shared/format";
import type { ResultsProps } from "@/shared/kinds";
import { Loaded } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Page";

import { strength } from "./dependencies";
import { DependencyMatrix } from "./DependencyMatrix";
import { type Opening, OPENINGS, strategyOf, whyNoClips } from "./openings";

const STATES = {
  queued: "Queued",
  answered: "Answered",
  withdrawn: "Withdrawn",
  prefetched: "Prepared",
};

export function PickedClips({ round, model }: ResultsProps) {
  const opening = OPENINGS[strategyOf(model)];
  if (opening && round.clips_queued) {
    return <QueuedClips modelId={model.id} queued={round.clips_queued} opening={opening} />;
  }
  return (
    <Section title="No clips queued">
      <Text size="sm">{whyNoClips(round, model)}</Text>
    </Section>
  );
}

function QueuedClips(props: { modelId: number; queued: number; opening: Opening }) {
  const { modelId, queued, opening } = props;
  const query = usePickedClips(modelId);
  const listed = query.data?.length ?? queued;
  const part = listed < queued ? ` ${listed} of ${queued} are listed.` : "";
  return (
    <Section title="Queued clips" description={opening.order + part}>
      <Loaded query={query}>
        {(clips) => <ClipBrowser clips={clips} byDependency={opening.byDependency} />}
      </Loaded>
    </Section>
  );
}

function ClipBrowser(props: { clips: Schemas["ScoredClip"][]; byDependency?: boolean }) {
  const { clips, byDependency } = props;
  const [selectedId, select] = useState<number>();
  const selected = clips.find(({ id }) => id === selectedId) ?? clips[0];
  if (!selected) return <Text size="sm">Their operations have been deleted.</Text>;
  return (
    <div className={classes.clips}>
      <ScrollArea h={400} type="auto" scrollbars="y" offsetScrollbars>
        {clips.map((clip) => (
          <NavLink
            key={clip.id}
            component="button"
            active={clip === selected}
            aria-pressed={clip === selected}
            onClick={() => select(clip.id)}
            noWrap
            py={4}
            px={6}
            bdrs="sm"
            label={clip.video_name}
            description={`${clock(clip.time_s)} · ${STATES[clip.state]}`}
            leftSection={
              <Image
                src={thumbnailUrl(clip, clip.sample)}
                alt=""
                loading="lazy"
                w={71}
                h={40}
                radius="sm"
              />
            }
            rightSection={
              byDependency &&
              clip.dependency_score !== null && (
                <Text size="sm">{strength(clip.dependency_score)}</Text>
              )
            }
          />
        ))}
      </ScrollArea>
      <Stack gap="xs">
        <Image src={stillUrl(selected, selected.sample)} alt="The clip’s last frame" radius="sm" />
        <Text size="sm" c="dimmed">
          {selected.video_name}, {clock(selected.start_s)} to {clock(selected.time_s)}. Surgeons are
          asked about this, its last frame.
        </Text>
      </Stack>
      {byDependency && selected.dependencies && <DependencyMatrix matrix={selected.dependencies} />}
    </div>
  );
}
