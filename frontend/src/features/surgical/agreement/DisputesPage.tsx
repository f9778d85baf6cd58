import { Button, Center, Group, Text } from "@mantine/core";
import { useState } from "react";
import { Link, useLocation } from "react-router";
import { Choices } from "@/features/surgical/clips/Choices";
import { clipKeys } from "@/features/surgical/clips/clipKeys";
import classes from "@/features/surgical/clips/clips.module.css";
import { ClipView } from "@/features/surgical/clips/ClipView";
import { useStill, useStills } from "@/features/surgical/clips/stills";
import { GUIDE_KEY, LabelGuide } from "@/features/surgical/guide/LabelGuide";
import { useTrack } from "@/features/surgical/track";
import { TrackScope } from "@/features/surgical/TrackSwitch";
import { useStopwatch } from "@/features/surgical/useStopwatch";
import { EmptyState } from "@/shared/ui/EmptyState";
import { clock, plural } from "@/shared/format";
import { KeyButton } from "@/shared/keys/KeyButton";
import { KeyHelp, type KeyList } from "@/shared/keys/KeyHelp";
import { useKeys } from "@/shared/keys/useKeys";
import { Loaded } from "@/shared/ui/Loaded";
import { withdrawalOf } from "@/shared/news/feed";
import { useMasks } from "@/shared/news/useNews";
import { phaseName } from "@/features/surgical/phases";
import { useProject } from "@/shared/project";
import { type Dispute, useAdjudicate, useAgenda, useDisputeCounts, useDisputes } from "./api";
import { Opinions } from "./Opinions";

const GONE = {
  masked:
    "Its operation has a new mask. It comes back once that is applied, unless its frame is hidden.",
  erased: "Its operation has been erased.",
  other: "Its answers have been taken back, or its frame is hidden.",
};

const OWN_KEYS: KeyList = {
  Disputes: [["↓", "Skip, and leave it for later"], ["Z", "Back to the previous one"], GUIDE_KEY],
};

export function DisputesPage() {
  return (
    <TrackScope kinds={["exclusive"]}>
      <Disputes />
    </TrackScope>
  );
}

/** A page of disputes at a time. `passed` of the open ones have been left for later. */
function Disputes() {
  const [{ sitting, passed, before }, setPlace] = useState({ sitting: 0, passed: 0, before: 0 });
  return (
    <Loaded key={sitting} query={useAgenda(passed, sitting)}>
      {({ rows, total }) => {
        const goOn = (left: number) =>
          setPlace({ sitting: sitting + 1, passed: passed + left, before: before + rows.length });
        const toCome = Math.max(total - passed - rows.length, 0);
        return <Sitting opened={rows} before={before} toCome={toCome} goOn={goOn} />;
      }}
    </Loaded>
  );
}

interface SittingProps {
  opened: Dispute[];
  /** How many were shown before these, and how many wait after them. */
  before: number;
  toCome: number;
  goOn: (left: number) => void;
}

/** Keeps the order that it opened with, so that nothing moves under the adjudicator's keys. */
function Sitting({ opened, before, toCome, goOn }: SittingProps) {
  const [track, masks] = [useTrack(), useMasks()];
  const video_id = [...new Set(opened.map(({ clip }) => clip.video_id))];
  const limit = opened.length ? undefined : 1;
  const today = useDisputes({ state: "all", video_id, limit });
  const disputes = today.data?.rows ?? [];
  const [place, setPlace] = useState(0);
  const adjudicate = useAdjudicate();
  const shown = disputes.filter(({ clip }) => !withdrawalOf(masks, clip));
  const current = opened.map(({ clip }) => shown.find((each) => each.clip.id === clip.id));
  const [asked, dispute, last] = [opened[place], current[place], current[place - 1]];
  const next = current.slice(place + 1, place + 3).filter((each) => each !== undefined);
  const left = current.filter((each) => each && !each.settled).length;
  const secondsSpent = useStopwatch(place);

  function decide(phaseId: number | null) {
    if (!dispute || adjudicate.isPending) return;
    const onSuccess = () => setPlace(place + 1);
    adjudicate.mutate({ dispute, phase_id: phaseId, seconds: secondsSpent() }, { onSuccess });
  }

  const back = place > 0 && !adjudicate.isPending ? () => setPlace(place - 1) : undefined;
  const skip = asked && !adjudicate.isPending ? () => setPlace(place + 1) : undefined;
  useKeys({ z: back, arrowdown: skip });

  if (!today.data) return <Loaded query={today}>{() => null}</Loaded>;
  return (
    <div className={classes.desk}>
      {dispute ? (
        <Case dispute={dispute} next={next} onDecide={decide} />
      ) : asked ? (
        <Center flex={1}>
          <EmptyState title="This dispute cannot be shown">
            {GONE[withdrawalOf(masks, asked.clip) ?? "other"]}
          </EmptyState>
        </Center>
      ) : (
        <Adjourned goOn={toCome > 0 ? () => goOn(left) : undefined} />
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
            : last?.settled &&
              last.decision &&
              `Last settled as ${phaseName(track, last.decision.phase_id)}`}
        </Text>
        <Text size="sm" c="dimmed">
          {asked && `Dispute ${before + place + 1} of ${before + opened.length + toCome}`}
        </Text>
        {asked && <LabelGuide videoId={asked.clip.video_id} />}
        <KeyHelp list={{ ...clipKeys(track), ...OWN_KEYS }} />
      </Group>
    </div>
  );
}

interface CaseProps {
  dispute: Dispute;
  next: Dispute[];
  onDecide: (phaseId: number | null) => void;
}

function Case({ dispute, next, onDecide }: CaseProps) {
  const { clip, opinions, decision, settled } = dispute;
  const project = useProject();
  const still = useStill(clip);
  const nextClips = next.map((each) => each.clip);
  useStills(nextClips);
  const noteFor = (phaseId: number | null) =>
    settled && phaseId === decision?.phase_id
      ? "Settled"
      : opinions.find((opinion) => opinion.phase_id === phaseId)?.author.name;
  return (
    <>
      <Group component="section" aria-label="Opinions" gap="0 32px" mih={28}>
        <Opinions opinions={opinions} />
        {decision && (
          <Text>
            Settled by {decision.author.name} as <b>{phaseName(project, decision.phase_id)}</b>
            {!settled && ", but labelled otherwise since"}
          </Text>
        )}
        <Text size="sm" c="dimmed" ml="auto" truncate>
          {clip.video_name} · {clock(clip.time_s)} of {clock(clip.video_duration_s)}
        </Text>
      </Group>
      <ClipView clip={clip} still={still} next={nextClips} />
      <Choices isFrameShown={still.data !== undefined} onAnswer={onDecide} noteFor={noteFor} />
    </>
  );
}

function Adjourned({ goOn }: { goOn?: () => void }) {
  const { search } = useLocation();
  const action = goOn ? (
    <Button autoFocus onClick={goOn}>
      Go on
    </Button>
  ) : (
    <Button component={Link} to={`..${search}`} relative="path" variant="default">
      Back to agreement
    </Button>
  );
  return (
    <Center flex={1}>
      <Loaded query={useDisputeCounts()}>
        {({ open }) => (
          <EmptyState
            title={
              open > 0
                ? `${plural(open, "dispute")} ${goOn ? "still open" : "left for later"}`
                : "All settled"
            }
            action={action}
          />
        )}
      </Loaded>
    </Center>
  );
}
