import { Button, Card, Group, SimpleGrid, Text, ThemeIcon } from "@mantine/core";
import { IconCut, IconPill, IconPlus } from "@tabler/icons-react";
import { Link } from "react-router";
import type { Schemas } from "@/api/client";
import { EmptyState } from "@/shared/EmptyState";
import { plural } from "@/shared/format";
import { Loaded } from "@/shared/Loaded";
import { Page } from "@/shared/Page";
import { ownPhases } from "@/shared/phases";
import { useIsAdmin } from "@/shared/session";
import { useProjects } from "./api";

export function ProjectsPage() {
  const admin = useIsAdmin();
  const query = useProjects();
  const create = admin && (
    <Button component={Link} to="/projects/new" leftSection={<IconPlus size={16} />}>
      New project
    </Button>
  );
  return (
    <Page narrow title="Projects" actions={!!query.data?.length && create}>
      <Loaded query={query}>
        {(projects) =>
          projects.length ? (
            <SimpleGrid cols={{ sm: 2 }}>
              {projects.map((project) => (
                <ProjectCard key={project.id} project={project} />
              ))}
            </SimpleGrid>
          ) : (
            <EmptyState title="No projects yet" action={create}>
              {admin
                ? "A project holds operations to label or capsule studies to read, and the people who work on them."
                : "Ask an admin to add you to a project."}
            </EmptyState>
          )
        }
      </Loaded>
    </Page>
  );
}

function ProjectCard({ project }: { project: Schemas["Project"] }) {
  const surgical = project.kind === "surgical";
  const phases = ownPhases(project.phases).length;
  return (
    <Card component={Link} to={`/projects/${project.id}`} withBorder padding="lg">
      <Group wrap="nowrap">
        <ThemeIcon variant="light" size={44}>
          {surgical ? <IconCut /> : <IconPill />}
        </ThemeIcon>
        <div>
          <Text fw={600} lineClamp={2}>
            {project.name}
          </Text>
          <Text size="sm" c="dimmed">
            {surgical ? `Surgical · ${plural(phases, "phase")}` : "Capsule"} ·{" "}
            {plural(project.members.length, "member")}
          </Text>
        </div>
      </Group>
    </Card>
  );
}
