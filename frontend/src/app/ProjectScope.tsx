import { useQuery } from "@tanstack/react-query";
import { Navigate, Outlet, useParams } from "react-router";

import { StudiesPage } from "@/features/capsule/worklist/StudiesPage";
import { Loaded } from "@/shared/Loaded";
import { ProjectContext, projectQuery, useProject } from "@/shared/project";
import { useUser } from "@/shared/session";

export function ProjectScope() {
  const query = useQuery(projectQuery(Number(useParams().projectId)));
  return (
    <Loaded query={query}>
      {(project) => (
        <ProjectContext key={project.id} value={project}>
          <Outlet />
        </ProjectContext>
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
