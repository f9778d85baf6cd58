export const isSame = (one: unknown, other: unknown) =>
  JSON.stringify(one) === JSON.stringify(other);

const fieldsOf = <Values extends object>(values: Values) => Object.keys(values) as (keyof Values)[];

export function changesBetween<Values extends object>(before: Values, after: Values) {
  const changes: Partial<Values> = {};
  for (const field of fieldsOf(after)) {
    if (!isSame(before[field], after[field])) changes[field] = after[field];
  }
  return changes;
}

/**
 * Both sides' changes to `before`. A list takes the additions and removals of both. In any other
 * field that both changed, mine wins, and their value is among the `overruled`.
 */
export function merge<Values extends object>(before: Values, mine: Values, theirs: Values) {
  const values = { ...theirs };
  const overruled: unknown[] = [];
  for (const field of fieldsOf(changesBetween(before, mine))) {
    const [old, my, their] = [before[field], mine[field], theirs[field]];
    if (Array.isArray(old) && Array.isArray(my) && Array.isArray(their)) {
      const kept = without(their, without(old, my));
      values[field] = [...kept, ...without(my, [...old, ...their])] as typeof my;
    } else {
      values[field] = my;
      if (!isSame(their, old) && !isSame(their, my)) overruled.push(their);
    }
  }
  return { values, overruled };
}

function without(items: unknown[], others: unknown[]) {
  const unwanted = new Set(others.map((item) => JSON.stringify(item)));
  return items.filter((item) => !unwanted.has(JSON.stringify(item)));
}
