import { Button, Center, Group, Text } from "@mantine/core";
import { useEffect, useRef, useState } from "react";
import { Link } from "react-router";
import type { Schemas } from "@/api/client";
import { Choices } from "@/shared/clips/Choices";
import { clipKeys } from "@/shared/clips/clipKeys";
import classes from "@/shared/clips/clips.module.css";
import { ClipView } from "@/shared/clips/ClipView";
import { useStill, useStills } from "@/shared/clips/stills";
import { EmptyState } from "@/shared/EmptyState";
import { clock, plural } from "@/shared/format";
import { KeyButton } from "@/shared/keys/KeyButton";
import { KeyHelp, type KeyList } from "@/shared/keys/KeyHelp";
import { useKeys } from "@/shared/keys/useKeys";
import { Loaded } from "@/shared/Loaded";
import { phaseName } from "@/shared/phases";
import { useProject } from "@/shared/project";
import { useAdjudicate, useDisputes } from "./api";

type Dispute = Schemas["Dispute"];

const OWN_KEYS: KeyList = {
  Disputes: [
    ["↓", "Skip, and leave it for later"],
    ["Z", "Back to the previous one"],
  ],
};

export function DisputesPage() {
  return <Loaded query={useDisputes()}>{(disputes) => <Sitting opened={disputes} />}</Loaded>;
}

/** Keeps the list that it opened with, so that nothing moves under the adjudicator's keys. */
function Sitting({ opened }: { opened: Dispute[] }) {
  const project = useProject();
  const [disputes] = useState(opened);
  const [place, setPlace] = useState(0);
  const [decisions, setDecisions] = useState<Record<number, number | null>>({});
  const adjudicate = useAdjudicate();
  const [dispute, ...next] = disputes.slice(place, place + 3);
  const lastDecision = decisions[place - 1];

  const shownAt = useRef(0);
  useEffect(() => {
    shownAt.current = performance.now();
  }, [place]);

  function decide(phaseId: number | null) {
    if (!dispute || adjudicate.isPending) return;
    const seconds = Math.round(performance.now() - shownAt.current) / 1000;
    const onSuccess = () => {
      setDecisions({ ...decisions, [place]: phaseId });
      setPlace(place + 1);
    };
    adjudicate.mutate({ clipId: dispute.clip.id, phase_id: phaseId, seconds }, { onSuccess });
  }

  const back = place > 0 && !adjudicate.isPending ? () => setPlace(place - 1) : undefined;
  const skip = dispute && !adjudicate.isPending ? () => setPlace(place + 1) : undefined;
  useKeys({ z: back, arrowdown: skip });

  return (
    <div className={classes.desk}>
      {dispute ? (
        <Case dispute={dispute} next={next} decision={decisions[place]} onDecide={decide} />
      ) : (
        <Adjourned skipped={disputes.length - Object.keys(decisions).length} />
      )}
      <Group gap={4} mih={28} wrap="nowrap">
        <KeyButton shortcut="Z" onClick={back} disabled={!back}>
          Previous
        </KeyButton>
        <KeyButton shortcut="↓" onClick={skip} disabled={!skip}>
          Skip
        </KeyButton>
        <Text size="sm" c="dimmed" ml="xs" flex={1} truncate>
          {adjudicate.isPending
            ? "Saving…"
            : lastDecision !== undefined && `Last settled as ${phaseName(project, lastDecision)}`}
        </Text>
        <Text size="sm" c="dimmed">
          {dispute && `Dispute ${place + 1} of ${disputes.length}`}
        </Text>
        <KeyHelp list={{ ...clipKeys(project), ...OWN_KEYS }} />
      </Group>
    </div>
  );
}

interface CaseProps {
  dispute: Dispute;
  next: Dispute[];
  /** Undefined until it is settled. */
  decision: number | null | undefined;
  onDecide: (phaseId: number | null) => void;
}

function Case({ dispute: { clip, opinions }, next, decision, onDecide }: CaseProps) {
  const project = useProject();
  const still = useStill(clip);
  const nextClips = next.map((dispute) => dispute.clip);
  useStills(nextClips);
  const noteFor = (phaseId: number | null) =>
    phaseId === decision
      ? "Settled"
      : opinions.find((opinion) => opinion.phase_id === phaseId)?.author.name;
  return (
    <>
      <Group component="section" aria-label="Opinions" gap="0 32px" mih={28}>
        {opinions.map(({ author, phase_id: phaseId }) => (
          <Text key={author.id}>
            {author.name}: <b>{phaseName(project, phaseId)}</b>
          </Text>
        ))}
        <Text size="sm" c="dimmed" ml="auto" truncate>
          {clip.video_name} · {clock(clip.time_s)} of {clock(clip.video_duration_s)}
        </Text>
      </Group>
      <ClipView clip={clip} still={still} next={nextClips} />
      <Choices isFrameShown={still.data !== undefined} onAnswer={onDecide} noteFor={noteFor} />
    </>
  );
}

function Adjourned({ skipped }: { skipped: number }) {
  const leave = (
    <Button component={Link} to=".." relative="path" variant="default">
      Back to agreement
    </Button>
  );
  return (
    <Center flex={1}>
      <EmptyState
        title={skipped > 0 ? `${plural(skipped, "dispute")} left for later` : "All settled"}
        action={leave}
      />
    </Center>
  );
}
