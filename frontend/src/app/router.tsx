import { createBrowserRouter } from "react-router";

import { AccountPage } from "@/features/accounts/AccountPage";
import { WelcomePage } from "@/features/accounts/WelcomePage";
import { AgreementPage } from "@/features/surgical/agreement/AgreementPage";
import { DisputesPage } from "@/features/surgical/agreement/DisputesPage";
import { ExchangePage } from "@/features/admin/exchange/ExchangePage";
import { LabellingPage } from "@/features/surgical/queue/LabellingPage";
import { OperationsPage } from "@/features/surgical/operations/OperationsPage";
import { PeoplePage } from "@/features/admin/people/PeoplePage";
import { NewProjectPage } from "@/features/admin/projects/NewProjectPage";
import { ProjectSettingsPage } from "@/features/admin/projects/ProjectSettingsPage";
import { ProjectsPage } from "@/features/admin/projects/ProjectsPage";
import { ReportPage } from "@/features/capsule/report/ReportPage";
import { StatusPage } from "@/features/admin/status/StatusPage";

import { AdminsOnly, Crashed, NotFound } from "./DeadEnds";
import { ProjectHome, ProjectScope } from "./ProjectScope";
import { Shell } from "./Shell";

// Most people never open these. The chart library alone is a third of the code.
const AuditPage = async () => (await import("@/features/admin/audit/AuditPage")).AuditPage;
const EditorPage = async () => (await import("@/features/surgical/editor/EditorPage")).EditorPage;
const MaskPage = async () => (await import("@/features/admin/masking/MaskPage")).MaskPage;
const ReaderPage = async () => (await import("@/features/capsule/reader/ReaderPage")).ReaderPage;
const RoundsPage = async () => (await import("@/features/admin/rounds/RoundsPage")).RoundsPage;
const RoundPage = async () => (await import("@/features/admin/rounds/RoundPage")).RoundPage;

const projectRoutes = [
  { index: true, Component: ProjectHome },
  { path: "label", Component: LabellingPage },
  { path: "agreement", Component: AgreementPage },
  { path: "agreement/disputes", Component: DisputesPage },
  { path: "operations", Component: OperationsPage },
  { path: "operations/:videoId", lazy: { Component: EditorPage } },
  { path: "studies/:videoId", lazy: { Component: ReaderPage } },
  { path: "studies/:videoId/report", Component: ReportPage },
  {
    Component: AdminsOnly,
    children: [
      { path: "rounds", lazy: { Component: RoundsPage } },
      { path: "rounds/:roundId", lazy: { Component: RoundPage } },
      { path: "videos/:videoId/mask", lazy: { Component: MaskPage } },
      { path: "exchange", Component: ExchangePage },
      { path: "settings", Component: ProjectSettingsPage },
    ],
  },
];

export const router = createBrowserRouter([
  { path: "welcome/:token", Component: WelcomePage, ErrorBoundary: Crashed },
  {
    Component: Shell,
    ErrorBoundary: Crashed,
    HydrateFallback: () => null,
    children: [
      { index: true, Component: ProjectsPage },
      { path: "account", Component: AccountPage },
      {
        Component: AdminsOnly,
        children: [
          { path: "people", Component: PeoplePage },
          { path: "status", Component: StatusPage },
          { path: "audit", lazy: { Component: AuditPage } },
          { path: "projects/new", Component: NewProjectPage },
        ],
      },
      { path: "projects/:projectId", Component: ProjectScope, children: projectRoutes },
      { path: "*", Component: NotFound },
    ],
  },
]);
