import { Checkbox } from "@mantine/core";

import type { ImportChoices, ImportQuestion } from "@/shared/kinds";

interface Props extends ImportQuestion {
  what: ImportChoices["leave_out"][number];
  label: string;
}

export function LeaveOut({ what, label, choices: { leave_out }, choose }: Props) {
  const others = leave_out.filter((each) => each !== what);
  return (
    <Checkbox
      label={label}
      checked={leave_out.includes(what)}
      onChange={({ target }) => choose({ leave_out: target.checked ? [...others, what] : others })}
    />
  );
}
