import { dismissPage, dismissSegment } from "./dismissing";
import { stretchFinding } from "./stretching";
import { LANDMARKS } from "./study";
import type { Room } from "./useRoom";

export interface Command {
  /** As `useKeys` names it. */
  key: string;
  name: string;
  /** False while the command is unavailable. */
  run: (() => void) | false;
  repeats?: boolean;
  /** Its label among the buttons under the pictures, if it is there. */
  button?: string;
}

const PAN_STEP = 0.15;
const LEAP_FRAMES = 100;

/** The keys of the view that is open, under the headings of the help. */
export function commandsOf(room: Room): Record<string, Command[]> {
  return {
    Verdicts: verdictCommands(room),
    "Findings and landmarks": findingCommands(room),
    [room.position.isViewing ? "In the viewer" : "In the grid"]: room.position.isViewing
      ? viewerCommands(room)
      : gridCommands(room),
    "The whole study": studyCommands(room),
  };
}

function verdictCommands(room: Room): Command[] {
  const { work, position, verdicts } = room;
  const { segment, place, isViewing } = position;
  const canJudge = work.canEdit && segment !== undefined;

  function confirm() {
    position.go(place);
    const existing = verdicts.findingAt(place.frame);
    if (existing) verdicts.edit(existing.key);
    else verdicts.addFinding(place.frame);
  }

  return [
    {
      key: "a",
      name: "Add a finding on this frame, or edit it",
      button: "Finding",
      run: canJudge && confirm,
    },
    {
      key: "n",
      name: "The segment's displayed frames are normal",
      button: "Normal",
      run: canJudge && (() => dismissSegment(room, segment, "normal")),
    },
    {
      key: "x",
      name: "They are not assessable",
      button: "Not assessable",
      run: canJudge && (() => dismissSegment(room, segment, "not_assessable")),
    },
    {
      key: "p",
      name: "The rest of the grid's page is normal",
      button: isViewing ? undefined : "Page normal",
      run: canJudge && !isViewing && (() => dismissPage(room)),
    },
    {
      key: "z",
      name: "Undo",
      button: "Undo",
      run: work.canEdit && verdicts.canUndo && verdicts.undo,
    },
  ];
}

function findingCommands(room: Room): Command[] {
  const { work, position, verdicts } = room;
  const { frame } = position.place;
  const { findings } = work.review;
  const canMark = work.canEdit && position.frame !== undefined;
  const here = verdicts.findingAt(frame);
  const next = findings.find((finding) => finding.frame > frame);
  return [
    {
      key: "shift+a",
      name: "Add another finding on this frame",
      run:
        canMark &&
        (() => {
          position.go(position.place);
          verdicts.addFinding(frame);
        }),
    },
    {
      key: "i",
      name: "The next finding starts at this frame",
      button: position.isViewing ? "Starts here" : undefined,
      run: canMark && (() => stretchFinding(room, "first")),
    },
    {
      key: "o",
      name: "The previous finding ends at this frame",
      button: position.isViewing ? "Ends here" : undefined,
      run: canMark && (() => stretchFinding(room, "last")),
    },
    {
      key: "delete",
      name: "Delete this finding",
      run: canMark && !!here && (() => verdicts.removeFinding(here)),
    },
    {
      key: "f",
      name: "Go to the next finding",
      run: findings.length > 0 && (() => position.view((next ?? findings[0]!).frame)),
    },
    ...LANDMARKS.map(({ key, name, title }) => ({
      key: key.toLowerCase(),
      name: title,
      run: canMark && (() => verdicts.setLandmark(name, { frame, time_s: null })),
    })),
  ];
}

const moving = (key: string, name: string, run: () => void): Command => ({
  key,
  name,
  run,
  repeats: true,
});

function gridCommands({ study, listing, position, gridRef }: Room): Command[] {
  const { cursor, segment, place } = position;
  const move = (tiles: number) => position.goToTile(cursor + tiles);
  const moveRows = (rows: number) => move(rows * (gridRef.current?.columns ?? 1));
  function turnPage(pages: number) {
    const [start, end] = gridRef.current?.tilesInView() ?? [0, 0];
    position.goToTile(start + pages * (end - start));
    gridRef.current?.scrollToTop(start + pages * (end - start));
  }
  return [
    {
      key: "enter",
      name: "Open the viewer",
      button: "Viewer",
      run: () => position.view(place.frame),
    },
    {
      key: "w",
      name: "Open or close the whole segment",
      button: "Whole segment",
      run: !!segment && (() => listing.toggleOpened(segment)),
    },
    {
      key: "u",
      name: "Unfold this frame's near-duplicates",
      button: "Unfold",
      run: !!segment && (() => listing.toggleUnfolded(place.frame)),
    },
    { key: "shift+u", name: "Unfold or fold them all", run: listing.toggleFolding },
    {
      key: "+",
      name: "More frames of each segment",
      run: study.isRanked && (() => listing.changeTopK(1)),
    },
    {
      key: "-",
      name: "Fewer frames of each segment",
      run: study.isRanked && (() => listing.changeTopK(-1)),
    },
    moving("arrowleft", "Previous frame", () => move(-1)),
    moving("arrowright", "Next frame", () => move(1)),
    moving("k", "Previous segment", () => position.stepSegment(-1)),
    { ...moving("j", "Next segment", () => position.stepSegment(1)), button: "Next" },
    moving("arrowup", "Row above", () => moveRows(-1)),
    moving("arrowdown", "Row below", () => moveRows(1)),
    moving("pageup", "Previous page", () => turnPage(-1)),
    moving("pagedown", "Next page", () => turnPage(1)),
    moving("home", "First frame listed", () => move(-Infinity)),
    moving("end", "Last frame listed", () => move(Infinity)),
  ];
}

function viewerCommands({ listing, position, zoom }: Room): Command[] {
  const { segment, place } = position;
  const move = (frames: number) => position.view(place.frame + frames);
  function openSegment() {
    if (segment) listing.open(segment);
    position.go({ view: "grid", frame: place.frame });
  }
  return [
    {
      key: "enter",
      name: "Back to the grid (also Esc)",
      button: "Grid",
      run: position.leaveViewer,
    },
    { key: "w", name: "Open the whole segment", button: "Whole segment", run: openSegment },
    moving("arrowleft", "Previous frame", () => move(-1)),
    moving("arrowright", "Next frame", () => move(1)),
    moving("arrowup", "Previous segment listed", () => position.stepSegment(-1)),
    moving("arrowdown", "Next segment listed", () => position.stepSegment(1)),
    moving("pageup", `${LEAP_FRAMES} frames back`, () => move(-LEAP_FRAMES)),
    moving("pagedown", `${LEAP_FRAMES} frames on`, () => move(LEAP_FRAMES)),
    moving("home", "Start of the study", () => move(-Infinity)),
    moving("end", "End of the study", () => move(Infinity)),
    moving("+", "Zoom in (or scroll)", () => zoom.step(1)),
    moving("-", "Zoom out", () => zoom.step(-1)),
    { key: "0", name: "Fit the picture", run: zoom.fit },
    moving("shift+arrowleft", "Pan left (or drag)", () => zoom.pan(PAN_STEP, 0)),
    moving("shift+arrowright", "Pan right", () => zoom.pan(-PAN_STEP, 0)),
    moving("shift+arrowup", "Pan up", () => zoom.pan(0, PAN_STEP)),
    moving("shift+arrowdown", "Pan down", () => zoom.pan(0, -PAN_STEP)),
  ];
}

/** Lists unflagged segments too, and goes to the first of them. */
export function showMore({ listing, position }: Room, segments?: number) {
  const frame = listing.showMore(segments)?.ranked_frames[0];
  if (frame !== undefined) position.go({ view: "grid", frame });
}

function studyCommands(room: Room): Command[] {
  const { listing, position } = room;
  const { regions, region, unlisted } = listing;
  const nextRegion = regions[regions.findIndex((one) => one === region) + 1];
  return [
    {
      key: " ",
      name: "Play or pause",
      button: position.isViewing ? undefined : "Play",
      run: () => position.play(position.direction ? 0 : 1),
    },
    { key: "b", name: "Play backwards", run: () => position.play(-1) },
    { key: ",", name: "Slower", run: () => position.changeSpeed(-1) },
    { key: ".", name: "Faster", run: () => position.changeSpeed(1) },
    { key: "m", name: "Show more, past the flags", run: unlisted > 0 && (() => showMore(room)) },
    {
      key: "shift+m",
      name: "Show down to the last segment",
      run: unlisted > 0 && (() => showMore(room, unlisted)),
    },
    {
      key: "r",
      name: "Next region",
      run: regions.length > 0 && (() => listing.chooseRegion(nextRegion?.id)),
    },
  ];
}
