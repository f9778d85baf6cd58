import { createBrowserRouter } from "react-router";

import { SignOnPage } from "@/features/accounts/sign-on/SignOnPage";
import { WelcomePage } from "@/features/accounts/WelcomePage";
import { ProjectsPage } from "@/features/admin/projects/ProjectsPage";

import { AdminsOnly, Crashed, NotFound, ResearchersOnly } from "./DeadEnds";
import { kindRoutes } from "./kinds";
import { ProjectScope } from "./ProjectScope";
import { Shell } from "./Shell";

// Most people never open these.
const AccountPage = async () => (await import("@/features/accounts/AccountPage")).AccountPage;
const NewProjectPage = async () =>
  (await import("@/features/admin/projects/NewProjectPage")).NewProjectPage;
const SettingsPage = async () =>
  (await import("@/features/admin/projects/ProjectSettingsPage")).ProjectSettingsPage;
const AuditPage = async () => (await import("@/features/admin/audit/AuditPage")).AuditPage;
const MaskPage = async () => (await import("@/features/admin/masking/MaskPage")).MaskPage;
const ReleasePage = async () => (await import("@/features/admin/release/ReleasePage")).ReleasePage;
const RoundsPage = async () => (await import("@/features/admin/rounds/RoundsPage")).RoundsPage;
const RoundPage = async () => (await import("@/features/admin/rounds/RoundPage")).RoundPage;
const ExchangePage = async () =>
  (await import("@/features/admin/exchange/ExchangePage")).ExchangePage;
const DatasetsPage = async () =>
  (await import("@/features/admin/datasets/DatasetsPage")).DatasetsPage;
const PeoplePage = async () => (await import("@/features/admin/people/PeoplePage")).PeoplePage;
const StatusPage = async () => (await import("@/features/admin/status/StatusPage")).StatusPage;

const projectRoutes = [
  ...kindRoutes,
  { path: "release", lazy: { Component: ReleasePage } },
  { path: "videos/:videoId/mask", lazy: { Component: MaskPage } },
  {
    Component: ResearchersOnly,
    children: [
      { path: "rounds", lazy: { Component: RoundsPage } },
      { path: "rounds/:roundId", lazy: { Component: RoundPage } },
      { path: "exchange", lazy: { Component: ExchangePage } },
      { path: "datasets", lazy: { Component: DatasetsPage } },
    ],
  },
  {
    Component: AdminsOnly,
    children: [{ path: "settings", lazy: { Component: SettingsPage } }],
  },
];

export const router = createBrowserRouter([
  { path: "sign-on", Component: SignOnPage, ErrorBoundary: Crashed },
  { path: "welcome/:token", Component: WelcomePage, ErrorBoundary: Crashed },
  {
    Component: Shell,
    ErrorBoundary: Crashed,
    HydrateFallback: () => null,
    children: [
      { index: true, Component: ProjectsPage },
      { path: "account", lazy: { Component: AccountPage } },
      {
        Component: AdminsOnly,
        children: [
          { path: "people", lazy: { Component: PeoplePage } },
          { path: "status", lazy: { Component: StatusPage } },
          { path: "audit", lazy: { Component: AuditPage } },
          { path: "projects/new", lazy: { Component: NewProjectPage } },
        ],
      },
      { path: "projects/:projectId", Component: ProjectScope, children: projectRoutes },
      { path: "*", Component: NotFound },
    ],
  },
]);
