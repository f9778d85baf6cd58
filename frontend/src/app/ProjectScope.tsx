import { useQuery } from "@tanstack/react-query";
import { Outlet, useParams } from "react-router";

import { EmptyState } from "@/shared/ui/EmptyState";
import { HomeLink } from "@/shared/ui/HomeLink";
import { Loaded } from "@/shared/ui/Loaded";
import { NewsContext, useNewsChannel } from "@/shared/news/useNews";
import { ProjectContext, projectQuery } from "@/shared/project";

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
