import { TextInput, type TextInputProps } from "@mantine/core";
import { useState } from "react";

import { parseNumber } from "./numbers";

interface Props extends Omit<TextInputProps, "value" | "onChange"> {
  value?: number;
  /** With NaN while the text is no number. */
  onChange: (value: number) => void;
  hasDecimals?: boolean;
}

/** Keeps what is typed, where Mantine's `NumberInput` drops characters and clamps. */
export function NumberField({ value = NaN, onChange, hasDecimals = false, ...input }: Props) {
  const [typed, setTyped] = useState("");
  const text = Number.isNaN(value) ? "" : String(value);
  return (
    <TextInput
      inputMode={hasDecimals ? "decimal" : "numeric"}
      autoComplete="off"
      value={Object.is(parseNumber(typed, hasDecimals), value) ? typed : text}
      onChange={({ target }) => {
        setTyped(target.value);
        onChange(parseNumber(target.value, hasDecimals));
      }}
      {...input}
    />
  );
}
