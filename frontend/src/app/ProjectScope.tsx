import { useQuery } from "@tanstack/react-query";
import { Navigate, Outlet, useParams } from "react-router";

import { StudiesPage } from "@/features/capsule/worklist/StudiesPage";
import { EmptyState } from "@/shared/EmptyState";
import { HomeLink } from "@/shared/HomeLink";
import { Loaded } from "@/shared/Loaded";
import { NewsContext, useNewsChannel } from "@/shared/news/useNews";
import { ProjectContext, projectQuery, useProject } from "@/shared/project";
import { useUser } from "@/shared/session";

export function ProjectScope() {
  const projectId = Number(useParams().projectId);
  const query = useQuery(projectQuery(projectId));
  const news = useNewsChannel(projectId);
  if (news.data?.isShutOut) {
    return (
      <EmptyState title="You are no longer a member of this project" action={<HomeLink />}>
        An admin can add you again.
      </EmptyState>
    );
  }
  return (
    <Loaded query={news}>
      {(heard) => (
        <Loaded query={query}>
          {(project) => (
            <ProjectContext key={project.id} value={project}>
              <NewsContext value={heard}>
                <Outlet />
              </NewsContext>
            </ProjectContext>
          )}
        </Loaded>
      )}
    </Loaded>
  );
}

export function ProjectHome() {
  const { kind } = useProject();
  const { role } = useUser();
  if (kind === "capsule") return <StudiesPage />;
  return <Navigate to={role === "surgeon" ? "label" : "operations"} replace />;
}
