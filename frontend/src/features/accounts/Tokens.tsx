import { Badge, Button, Group, Stack, Table, Text } from "@mantine/core";
import { IconKey } from "@tabler/icons-react";

import type { Schemas } from "@/api/client";
import { DialogActions, DialogButton } from "@/shared/ui/DialogButton";
import { moment } from "@/shared/format";
import { Loaded } from "@/shared/ui/Loaded";
import { Refusal } from "@/shared/ui/Refusal";

import { TableHead } from "@/shared/ui/TableHead";
import { useRevokeToken, useTokens } from "./api";
import { NewTokenForm } from "./NewTokenForm";

type Token = Schemas["Token"];

export function Tokens() {
  return (
    <>
      <Loaded query={useTokens()}>
        {(tokens) =>
          tokens.length ? (
            <TokenTable tokens={tokens} />
          ) : (
            <Text size="sm">You have no tokens.</Text>
          )
        }
      </Loaded>
      <Group>
        <DialogButton label="New token" variant="default" leftSection={<IconKey size={16} />}>
          {(close) => <NewTokenForm onClose={close} />}
        </DialogButton>
      </Group>
    </>
  );
}

function TokenTable({ tokens }: { tokens: Token[] }) {
  return (
    <Table>
      <TableHead columns={["Name", "Made", "Last used", "Expires"]} hasActions />
      <Table.Tbody>
        {tokens.map((token) => (
          <Table.Tr key={token.id}>
            <Table.Td fw={500} style={{ overflowWrap: "anywhere" }}>
              {token.name}
            </Table.Td>
            <Table.Td>{moment(token.created_at)}</Table.Td>
            <Table.Td>{momentOrNever(token.last_used_at)}</Table.Td>
            <Table.Td>
              {token.is_expired ? (
                <Badge color="gray">Expired</Badge>
              ) : (
                momentOrNever(token.expires_at)
              )}
            </Table.Td>
            <Table.Td ta="right">
              <DialogButton label="Revoke" size="xs" variant="default">
                {(close) => <Revocation token={token} onClose={close} />}
              </DialogButton>
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

const momentOrNever = (timestamp: string | null) => (timestamp ? moment(timestamp) : "Never");

function Revocation({ token, onClose }: { token: Token; onClose: () => void }) {
  const revoke = useRevokeToken(token.id);
  return (
    <Stack>
      <Text size="sm">Scripts that use “{token.name}” stop working at once.</Text>
      <Refusal error={revoke.error} />
      <DialogActions onCancel={onClose}>
        <Button color="red" loading={revoke.isPending} onClick={() => revoke.mutate()}>
          Revoke token
        </Button>
      </DialogActions>
    </Stack>
  );
}
