import { KeyButton } from "@/shared/keys/KeyButton";
import { KeyHelp, type KeyList } from "@/shared/keys/KeyHelp";
import { useKeys } from "@/shared/keys/useKeys";
import { type Command, commandsOf } from "./commands";
import classes from "@/features/capsule/reader/reader.module.css";
import type { Reader } from "@/features/capsule/reader/useReader";

const KEY_NAMES: Record<string, string> = {
  " ": "Space",
  arrowleft: "←",
  arrowright: "→",
  arrowup: "↑",
  arrowdown: "↓",
  pageup: "PgUp",
  pagedown: "PgDn",
};

function keyName(key: string): string {
  if (key.startsWith("shift+")) return `Shift ${keyName(key.slice("shift+".length))}`;
  return KEY_NAMES[key] ?? key.charAt(0).toUpperCase() + key.slice(1);
}

const actionsOf = (commands: Command[]) =>
  Object.fromEntries(commands.map(({ key, run }) => [key, run || undefined]));

const listOf = (groups: Record<string, Command[]>): KeyList =>
  Object.fromEntries(
    Object.entries(groups).map(([title, commands]) => [
      title,
      commands.map(({ key, name }) => [keyName(key), name] as const),
    ]),
  );

/** Binds the keys, with buttons that teach the main ones and a list of them all. */
export function Keys({ reader }: { reader: Reader }) {
  const groups = commandsOf(reader);
  const commands = Object.values(groups).flat();
  const actions = actionsOf(commands);
  const { position, verdicts } = reader;

  useKeys(actionsOf(commands.filter((command) => command.repeats)), { repeats: true });
  useKeys({
    ...actions,
    "=": actions["+"],

    escape: verdicts.edited ? () => verdicts.edit(null) : position.leaveViewer,
  });

  return (
    <div className={classes.keys}>
      {commands.map(
        ({ key, button, run }) =>
          button && (
            <KeyButton key={key} shortcut={keyName(key)} disabled={!run} onClick={run || undefined}>
              {button}
            </KeyButton>
          ),
      )}
      <KeyHelp list={listOf(groups)} />
    </div>
  );
}
