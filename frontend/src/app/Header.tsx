import { Anchor, Button, Group, Menu, Text } from "@mantine/core";
import { useDisclosure, useDocumentTitle } from "@mantine/hooks";
import { IconChevronDown, IconLogout, IconUser, IconUserCircle } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link, NavLink, useParams } from "react-router";
import { SignOut } from "@/features/accounts/SignOut";
import { NoticesMenu } from "@/shared/notices/NoticesMenu";
import { Logo } from "@/shared/ui/Logo";
import { projectQuery } from "@/shared/project";
import { ROLE_NAMES, useUser } from "@/shared/session";
import classes from "./Shell.module.css";
import { tabsFor } from "./tabs";

export function Header() {
  const user = useUser();
  const { projectId } = useParams();
  const { data: project } = useQuery({ ...projectQuery(Number(projectId)), enabled: !!projectId });
  useDocumentTitle(project ? `${project.name} · Endoloop` : "Endoloop");
  return (
    <Group component="header" className={classes.header} flex="none" wrap="nowrap">
      <Anchor component={Link} to="/" underline="never" py={8} aria-label="Endoloop: all projects">
        <Logo className={project && classes.logo} />
      </Anchor>
      {project && (
        <>
          <Text c="dark.3">/</Text>
          <Text fw={500} truncate maw={320} title={project.name}>
            {project.name}
          </Text>
        </>
      )}
      <Group component="nav" aria-label="Pages" gap={0} wrap="nowrap" className={classes.tabs}>
        {tabsFor(user, project).map(({ label, to, exact }) => (
          <NavLink key={to} to={to} end={exact} className={classes.tab}>
            {label}
          </NavLink>
        ))}
      </Group>
      <NoticesMenu />
      <UserMenu />
    </Group>
  );
}

function UserMenu() {
  const user = useUser();
  const [isSigningOut, signingOut] = useDisclosure();
  return (
    <Menu position="bottom-end" width={200}>
      <Menu.Target>
        <Button
          variant="subtle"
          color="gray"
          flex="none"
          px="xs"
          aria-label={user.name}
          rightSection={<IconChevronDown size={14} />}
        >
          <IconUserCircle size={20} />
          <Text span inherit visibleFrom="lg" ml={6} maw={200} lh="md" truncate>
            {user.name}
          </Text>
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>
          <Text inherit hiddenFrom="lg" c="bright">
            {user.name}
          </Text>
          {user.username} · {ROLE_NAMES[user.role]}
        </Menu.Label>
        <Menu.Item component={Link} to="/account" leftSection={<IconUser size={16} />}>
          Account
        </Menu.Item>
        <Menu.Item leftSection={<IconLogout size={16} />} onClick={signingOut.open}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
      {isSigningOut && <SignOut onCancel={signingOut.close} />}
    </Menu>
  );
}
