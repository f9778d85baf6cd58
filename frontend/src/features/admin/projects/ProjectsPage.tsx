import { Button, Card, Group, SimpleGrid, Text, ThemeIcon } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { EmptyState } from "@/shared/ui/EmptyState";
import { plural } from "@/shared/format";
import { useKinds } from "@/shared/kinds";
import { Loaded } from "@/shared/ui/Loaded";
import { Page } from "@/shared/ui/Page";
import { projectsQuery } from "@/shared/project";
import { useIsAdmin } from "@/shared/session";

export function ProjectsPage() {
  const admin = useIsAdmin();
  const query = useQuery(projectsQuery);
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
  const { title, Icon, summaryOf } = useKinds()[project.kind];
  const facts = [title, summaryOf?.(project), plural(project.members.length, "member")];
  return (
    <Card component={Link} to={`/projects/${project.id}`} withBorder padding="lg">
      <Group wrap="nowrap">
        <ThemeIcon variant="light" size={44}>
          <Icon />
        </ThemeIcon>
        <div style={{ overflowWrap: "anywhere" }}>
          <Text fw={600} lineClamp={2}>
            {project.name}
          </Text>
          <Text size="sm" c="dimmed">
            {facts.filter(Boolean).join(" · ")}
          </Text>
        </div>
      </Group>
    </Card>
  );
}
