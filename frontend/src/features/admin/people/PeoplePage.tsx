import { Badge, Table } from "@mantine/core";
import { IconUserPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";

import type { Schemas } from "@/api/client";
import { DialogButton } from "@/shared/ui/DialogButton";
import { Loaded } from "@/shared/ui/Loaded";
import { Name } from "@/shared/ui/Name";
import { Page } from "@/shared/ui/Page";
import { ROLE_NAMES } from "@/shared/session";
import { useSignInMethods } from "@/shared/signInMethods";
import { TableHead } from "@/shared/ui/TableHead";
import { usersQuery } from "@/shared/users";

import { NewPersonForm } from "./NewPersonForm";
import { PersonMenu } from "./PersonMenu";

export function PeoplePage() {
  const users = useQuery(usersQuery);
  return (
    <Page
      narrow
      title="People"
      description="Surgeons and physicians see only the projects that they are members of."
      actions={
        <DialogButton label="Add a person" leftSection={<IconUserPlus size={16} />}>
          {(close) => <NewPersonForm onClose={close} />}
        </DialogButton>
      }
    >
      <Loaded query={users}>
        {(people) => (
          <Table>
            <TableHead columns={["Name", "Username", "Role", "Account"]} hasActions />
            <Table.Tbody>
              {people.map((person) => (
                <Table.Tr key={person.id} c={person.active ? undefined : "dimmed"}>
                  <Table.Td fw={500}>
                    <Name maw={280}>{person.name}</Name>
                  </Table.Td>
                  <Table.Td>
                    <Name maw={220}>{person.username}</Name>
                  </Table.Td>
                  <Table.Td>{ROLE_NAMES[person.role]}</Table.Td>
                  <Table.Td>
                    <AccountState person={person} />
                  </Table.Td>
                  <Table.Td ta="right">
                    <PersonMenu person={person} />
                  </Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        )}
      </Loaded>
    </Page>
  );
}

function AccountState({ person }: { person: Schemas["User"] }) {
  const provider = useSignInMethods().data?.provider;
  if (!person.active) return <Badge color="gray">Deactivated</Badge>;
  if (person.lacks_group) return <Badge color="yellow">In no group</Badge>;
  if (person.has_sign_on) return <Badge>Single sign-on</Badge>;
  if (!person.has_password) return <Badge color="yellow">Invited</Badge>;
  return provider ? <Badge color="gray">Not linked</Badge> : <Badge>Active</Badge>;
}
