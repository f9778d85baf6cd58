import { useMutation } from "@tanstack/react-query";
import { type ChangeEvent, type FormEvent, type ReactNode, useState } from "react";

import { ApiError } from "@/api/client";

import { isSame, merge } from "./changes";
import { useReportUnsaved } from "./UnsavedGuard";

export interface Submission<Values> {
  values: Values;
  /** What the form was filled with, and from which revision. */
  before: Values;
  revision: number;
}

interface Options<Row, Values> {
  /** The newest that the page knows. */
  row: Row;
  valuesOf: (row: Row) => Values;
  rules?: { [Field in keyof Values]?: (value: Values[Field]) => ReactNode };
  /** Resolves to the row as it is stored, or to nothing if the form is to start afresh. */
  save: (submission: Submission<Values>) => Promise<Row | void>;
  /** Fetches `row` again. */
  refresh: () => Promise<unknown>;
}

interface State<Values> extends Submission<Values> {
  /** Set once the form has been merged with a newer row. */
  overruled?: unknown[];
}

export type Draft<Values extends object = object> = ReturnType<
  typeof useDraft<{ revision: number }, Values>
>;

/**
 * A form for something that two people can edit. It follows `row` until it is changed, and then
 * keeps to that revision. If its save is refused as stale, it takes in the other person's changes
 * and waits to be saved again.
 */
export function useDraft<Row extends { revision: number }, Values extends object>(
  options: Options<Row, Values>,
) {
  const { row, valuesOf, rules = {} as NonNullable<typeof options.rules> } = options;
  const filledFrom = (source: Row): State<Values> => {
    const values = valuesOf(source);
    return { values, before: values, revision: source.revision };
  };
  // A save's reply may be newer than `row`.
  const followed = (own: State<Values> | null) =>
    own && (!isSame(own.before, own.values) || own.revision > row.revision) ? own : filledFrom(row);

  const [edited, setEdited] = useState<State<Values> | null>(null);
  const [wasSubmitted, setWasSubmitted] = useState(false);
  const state = followed(edited);
  const { values, before, revision } = state;
  const isChanged = !isSame(before, values);
  useReportUnsaved(isChanged);

  const saving = useMutation({
    mutationFn: options.save,
    onSuccess: (stored, sent) =>
      setEdited((own) => {
        if (!stored) return null;
        // Typing may have gone on meanwhile.
        const { values } = merge(sent.values, own?.values ?? sent.values, valuesOf(stored));
        return { ...filledFrom(stored), values };
      }),
    onSettled: () => options.refresh(),
  });

  const isStale = saving.error instanceof ApiError && saving.error.revision !== undefined;
  const awaitsMerge = isStale && saving.variables?.revision === revision;
  if (awaitsMerge && row.revision !== revision) {
    setEdited({ ...filledFrom(row), ...merge(before, values, valuesOf(row)) });
  }

  const errorOf = (field: keyof Values) => rules[field]?.(values[field]);
  const isValid = !(Object.keys(rules) as (keyof Values)[]).some(errorOf);

  function set(changes: Partial<Values>) {
    setEdited((own) => {
      const current = followed(own);
      return { ...current, values: { ...current.values, ...changes } };
    });
  }

  /** The props of an input, as Mantine's `getInputProps` gives them. */
  function field(name: string, input?: { type: "checkbox" }) {
    const property = input ? "checked" : "value";
    const key = name as keyof Values;
    return {
      [property]: values[key],
      error: (wasSubmitted || !isSame(before[key], values[key])) && errorOf(key),
      onChange(change: unknown) {
        const { currentTarget } = change as Partial<ChangeEvent<HTMLInputElement>>;
        set({ [name]: currentTarget ? currentTarget[property] : change } as Partial<Values>);
      },
    };
  }

  const save = (callbacks?: Parameters<typeof saving.mutate>[1]) =>
    saving.mutate({ values, before, revision }, callbacks);

  /** For the form's `onSubmit`. */
  const submit =
    (action: () => void = save) =>
    (event: FormEvent) => {
      event.preventDefault();
      setWasSubmitted(!isValid);
      if (!isValid) event.currentTarget.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
      else if (!saving.isPending) action();
    };

  return {
    values,
    before,
    isChanged,
    isValid,
    isSaving: saving.isPending,
    isSaved: saving.isSuccess && !isChanged,
    error: isStale && !awaitsMerge ? null : saving.error,
    overruled: isStale ? state.overruled : undefined,
    set,
    field,
    save,
    submit,
    discard: () => setEdited(null),
  };
}
