import { Button, Center, Loader } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { ApiError } from "@/api/client";

import { EmptyState } from "./EmptyState";
import { HomeLink } from "./HomeLink";

interface Props<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** A query's data, or its loading or error state. Data outlives a failed refresh. */
export function Loaded<Data>({ query, children }: Props<Data>) {
  if (query.data !== undefined) return children(query.data);
  if (query.error) {
    const isOutOfReach = query.error instanceof ApiError && [403, 404].includes(query.error.status);
    const retry = (
      <Button variant="default" onClick={() => void query.refetch()}>
        Try again
      </Button>
    );
    return (
      <EmptyState title="This could not be loaded" action={isOutOfReach ? <HomeLink /> : retry}>
        {query.error.message}
      </EmptyState>
    );
  }
  return <Loading />;
}

export function Loading() {
  return (
    <Center p={64}>
      <Loader role="status" aria-label="Loading" />
    </Center>
  );
}
