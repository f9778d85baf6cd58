import { useEffect, useState } from "react";

import { unwrap } from "@/api/client";

export const PAGE_SIZE = 50;

export interface Page {
  /** The request's parameters, and part of its query's key. */
  query: { limit: number; offset: number };
  /** From 1. */
  number: number;
  turnTo: (number: number) => void;
}

/** `total` counts the whole list. */
export interface Paged<Data> {
  rows: Data;
  total: number;
}

/** Of each list that has a name, for as long as the tab stays loaded. */
const places = new Map<string, { of: string; number: number }>();

/** Goes back to the first page whenever `filters` change. A named list opens where it was left. */
export function usePage(filters: unknown = null, limit = PAGE_SIZE, name = ""): Page {
  const of = JSON.stringify(filters);
  const [place, setPlace] = useState(places.get(name) ?? { of, number: 1 });
  useEffect(() => {
    if (name) places.set(name, place);
  }, [name, place]);
  if (place.of !== of) setPlace({ of, number: 1 });
  return {
    query: { limit, offset: (place.number - 1) * limit },
    number: place.number,
    turnTo: (number) => setPlace({ of, number }),
  };
}

/** As `unwrap`. Its query wants `placeholderData: keepPreviousData`, so that the list stays put. */
export async function unwrapPage<Data>(
  request: Parameters<typeof unwrap<Data>>[0],
): Promise<Paged<Data>> {
  const rows = await unwrap(request);
  return { rows, total: Number((await request).response.headers.get("X-Total-Count")) };
}
