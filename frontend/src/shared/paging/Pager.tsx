import { Group, Pagination, Text } from "@mantine/core";
import { useEffect, useRef } from "react";

import type { Page } from "./usePage";

const CONTROLS = { first: "First", previous: "Previous", next: "Next", last: "Last" };

interface Props {
  page: Page;
  total: number;
  /** What is listed, in the plural. */
  of: string;
}

/** Nothing, while the list fits on one page. */
export function Pager({ page: { query, number, turnTo }, total, of }: Props) {
  const pages = Math.max(Math.ceil(total / query.limit), 1);
  const own = useRef<HTMLDivElement>(null);
  const showStart = () => {
    const list = own.current?.parentElement;
    if (list && list.getBoundingClientRect().top < 0) list.scrollIntoView();
  };
  useEffect(() => {
    // The list has shrunk under its last page.
    if (number > pages) turnTo(pages);
  });
  if (pages === 1) return null;
  const [first, last, all] = [
    Math.min(query.offset + 1, total),
    Math.min(query.offset + query.limit, total),
    total,
  ].map((count) => count.toLocaleString("en"));
  return (
    <Group component="nav" ref={own} aria-label={`Pages of ${of}`} justify="space-between">
      <Text size="sm" c="dimmed" role="status">
        {first}–{last} of {all} {of}
      </Text>
      <Pagination
        size="sm"
        total={pages}
        value={number}
        onChange={(chosen) => {
          turnTo(chosen);
          showStart();
        }}
        getItemProps={(each) => ({ "aria-label": `Page ${each}` })}
        getControlProps={(control) => ({ "aria-label": `${CONTROLS[control]} page` })}
      />
    </Group>
  );
}
