import { Badge, Kbd } from "@mantine/core";
import { useKeys } from "@/shared/keys/useKeys";
import { phaseColor } from "@/features/surgical/phases";
import { useProject } from "@/shared/project";
import classes from "./clips.module.css";

const UNSURE = {
  id: null,
  key: "u",
  name: "Unsure",
  definition: "Leaves this frame without a label.",
};

interface Props {
  /** Nothing is recorded for a frame that the surgeon could not see. */
  isFrameShown: boolean;
  /** While it is not yet clear which frame a phase would be for. */
  isUnsureOnly?: boolean;
  onAnswer: (phaseId: number | null) => void;
  /** A word to mark a choice with, such as who gave it. */
  noteFor?: (phaseId: number | null) => string | undefined;
  /** Leaves the definitions out. */
  isCompact?: boolean;
}

export function Choices({ isFrameShown, isUnsureOnly, onAnswer, noteFor, isCompact }: Props) {
  const project = useProject();
  const choices = [...project.phases, UNSURE].map((choice) => ({
    ...choice,
    note: noteFor?.(choice.id),
    choose:
      isFrameShown && (!isUnsureOnly || choice.id === null) ? () => onAnswer(choice.id) : undefined,
  }));
  useKeys(Object.fromEntries(choices.map(({ key, choose }) => [key, choose])));

  return (
    <fieldset className={classes.choices} aria-label="Phases">
      {choices.map(({ id, key, name, definition, note, choose }) => (
        <button
          key={key}
          type="button"
          className={classes.choice}
          style={{ borderLeftColor: id === null ? undefined : phaseColor(project, id) }}
          title={definition}
          data-noted={note ? true : undefined}
          disabled={!choose}
          // The second click of a double click, or a held Enter, would answer the next clip unseen.
          onClick={(event) => event.detail < 2 && choose?.()}
          onKeyDown={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
          onMouseDown={(event) => event.preventDefault()}
        >
          <Kbd>{key.toUpperCase()}</Kbd>
          <span className={classes.choiceName}>{name}</span>
          {note && (
            <Badge
              size="xs"
              color="gray.3"
              c="black"
              variant="filled"
              tt="none"
              className={classes.note}
            >
              {note}
            </Badge>
          )}
          <span className={classes.definition} hidden={isCompact}>
            {definition}
          </span>
        </button>
      ))}
    </fieldset>
  );
}
