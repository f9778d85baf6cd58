import { IconCut } from "@tabler/icons-react";
import { Navigate } from "react-router";

import { plural } from "@/shared/format";
import type { Kind } from "@/shared/kinds";
import { ownPhases } from "./phases";
import { useUser } from "@/shared/session";
import { Loading } from "@/shared/ui/Loaded";

import { AgreementPage } from "./agreement/AgreementPage";
import { DisputesPage } from "./agreement/DisputesPage";
import { SettledPage } from "./agreement/SettledPage";
import { exchange } from "./exchange";
import { OperationsPage } from "./operations/OperationsPage";
import { operationsPath } from "./paths";
import { LabellingPage } from "./queue/LabellingPage";
import { useRatedOperations } from "./raters/api";
import { rounds } from "./rounds/rounds";
import { newProject } from "./settings/newProject";
import { QUESTION_RULES, questionsOf, toRequest } from "./settings/questions";
import { QuestionSections } from "./settings/QuestionSections";
import { TrackSettings } from "./settings/tracks/TrackSettings";

const EditorPage = async () => (await import("./editor/EditorPage")).EditorPage;
const InsightsPage = async () => (await import("./insights/InsightsPage")).InsightsPage;
const ComparisonPage = async () =>
  (await import("./raters/comparison/ComparisonPage")).ComparisonPage;

export const surgical: Kind = {
  title: "Surgical",
  purpose: "Surgeons label the phases of operations.",
  Icon: IconCut,
  summaryOf: ({ phases }) => plural(ownPhases(phases).length, "phase"),
  nouns: { video: "operation", videos: "operations", label: "label", names: "phases" },
  Home,
  routes: [
    { path: "label", Component: LabellingPage },
    { path: "agreement", Component: AgreementPage },
    { path: "agreement/disputes", Component: DisputesPage },
    { path: "agreement/settled", Component: SettledPage },
    { path: "insights", lazy: { Component: InsightsPage } },
    { path: "operations", Component: OperationsPage },
    { path: "operations/:videoId", lazy: { Component: EditorPage } },
    { path: "operations/:videoId/raters", lazy: { Component: ComparisonPage } },
  ],
  tabsFor(user, { id, adjudicators }) {
    const operations = { label: "Operations", to: operationsPath(id) };
    const label = { label: "Label", to: `/projects/${id}/label` };
    const agreement = { label: "Agreement", to: `/projects/${id}/agreement` };
    const insights = { label: "Insights", to: `/projects/${id}/insights` };
    if (user.role === "admin") return [operations, label, agreement, insights];
    if (user.role === "researcher") return [operations, insights];
    if (user.role !== "surgeon") return [operations];
    const adjudicates = adjudicators.some((person) => person.id === user.id);
    return adjudicates ? [label, agreement, operations, insights] : [label, operations];
  },
  listPath: operationsPath,
  videos: { isPlayable: true, takesFrames: false, hasDateAndDevice: false },
  newProject,
  settings: {
    describe: ({ sample_rate, clip_length }) =>
      `${plural(sample_rate ?? 0, "sample")} a second, in clips of ${clip_length} samples.`,
    form: {
      initialValues: questionsOf,
      rules: QUESTION_RULES,
      toRequest,
      Fields: QuestionSections,
    },
    Vocabulary: TrackSettings,
  },
  masking: { work: "Labels" },
  exchange,
  rounds,
};

/** A surgeon starts at the queue, unless operations wait for them to rate. */
function Home() {
  const user = useUser();
  const { data, isLoading } = useRatedOperations({ only: "mine_open", limit: 1 });
  if (user.role !== "surgeon") return <Navigate to="operations" replace />;
  if (isLoading) return <Loading />;
  return <Navigate to={data?.total ? "operations" : "label"} replace />;
}
