import { Outlet, type RouteObject } from "react-router";

import { capsule } from "@/features/capsule/kind";
import { surgical } from "@/features/surgical/kind";
import { type Kind, type Kinds, useKind } from "@/shared/kinds";

import { NotFound } from "./DeadEnds";

/** In the order offered. */
export const KINDS: Kinds = { surgical, capsule };

export const kindRoutes: RouteObject[] = [
  { index: true, Component: Home },
  ...Object.values(KINDS).map((kind) => ({ element: <Only kind={kind} />, children: kind.routes })),
];

function Home() {
  const kind = useKind();
  return <kind.Home />;
}

function Only({ kind }: { kind: Kind }) {
  return useKind() === kind ? <Outlet /> : <NotFound />;
}
