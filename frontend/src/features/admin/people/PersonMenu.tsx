import { ActionIcon, Button, Menu, Modal, Stack, Text, TextInput } from "@mantine/core";
import { isNotEmpty } from "@mantine/form";
import { IconDots } from "@tabler/icons-react";
import { useState } from "react";

import type { Schemas } from "@/api/client";
import { DialogActions } from "@/shared/ui/DialogButton";
import { changesBetween } from "@/shared/forms/changes";
import { DraftRefusal } from "@/shared/forms/DraftRefusal";
import { useDraft } from "@/shared/forms/useDraft";
import { useSignInMethods } from "@/shared/signInMethods";
import { notifyRefusal, Refusal } from "@/shared/ui/Refusal";

import { changeUser, useInvite, useRefreshPeople, useSetActive } from "./api";
import { OneTimeLink } from "./OneTimeLink";
import { RoleInput } from "./RoleInput";

const DIALOG = { size: 520, style: { overflowWrap: "anywhere" } } as const;

interface Props {
  person: Schemas["User"];
  onClose: () => void;
}

export function PersonMenu({ person }: Pick<Props, "person">) {
  const [dialog, setDialog] = useState<"edit" | "deactivate" | null>(null);
  const close = () => setDialog(null);
  const change = useSetActive(person);
  const invite = useInvite();
  const newLink = useSignInMethods().data?.provider ? "New one-time link" : "New password link";
  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <ActionIcon variant="subtle" color="gray" aria-label={`Actions for ${person.name}`}>
            <IconDots size={18} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item onClick={() => setDialog("edit")}>Edit name and role</Menu.Item>
          {person.active ? (
            <>
              <Menu.Item onClick={() => invite.mutate(person.id)}>{newLink}</Menu.Item>
              <Menu.Item color="red" onClick={() => setDialog("deactivate")}>
                Deactivate
              </Menu.Item>
            </>
          ) : (
            <Menu.Item onClick={() => change.mutate(true, { onError: notifyRefusal })}>
              Reactivate
            </Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
      <Modal opened={dialog === "edit"} onClose={close} title={`Edit ${person.name}`} {...DIALOG}>
        <PersonForm person={person} onClose={close} />
      </Modal>
      <Modal
        opened={dialog === "deactivate"}
        onClose={close}
        title={`Deactivate ${person.name}?`}
        {...DIALOG}
      >
        <Deactivation person={person} onClose={close} />
      </Modal>
      <Modal opened={invite.isSuccess} onClose={invite.reset} title={newLink} {...DIALOG}>
        {invite.data && <OneTimeLink link={invite.data} onClose={invite.reset} />}
      </Modal>
    </>
  );
}

function PersonForm({ person, onClose }: Props) {
  const hasGroups = !!useSignInMethods().data?.provider && person.has_sign_on;
  const draft = useDraft({
    row: person,
    valuesOf: ({ name, role }) => ({ name, role }),
    rules: { name: isNotEmpty("Enter a name.") },
    save: ({ before, values, revision }) =>
      changeUser(person.id, changesBetween(before, values), revision),
    refresh: useRefreshPeople(),
  });
  return (
    <form onSubmit={draft.submit(() => draft.save({ onSuccess: onClose }))}>
      <Stack>
        <TextInput label="Full name" data-autofocus {...draft.field("name")} />
        <RoleInput
          description={
            hasGroups
              ? "It comes from their groups, each time that they sign in."
              : "Assignments that the new role cannot do go back to the others."
          }
          disabled={hasGroups}
          {...draft.field("role")}
        />
        <DraftRefusal draft={draft} />
        <DialogActions onCancel={onClose}>
          <Button type="submit" loading={draft.isSaving}>
            Save
          </Button>
        </DialogActions>
      </Stack>
    </form>
  );
}

function Deactivation({ person, onClose }: Props) {
  const change = useSetActive(person);
  return (
    <Stack>
      <Text size="sm">
        They are signed out at once, and their links and API tokens stop working. Their clips,
        operations and unsigned studies go back to the others.
      </Text>
      <Text size="sm">
        Their labels and reports stay, under their name. You can reactivate the account later.
      </Text>
      <Refusal error={change.error} />
      <DialogActions onCancel={onClose}>
        <Button
          color="red"
          loading={change.isPending}
          onClick={() => change.mutate(false, { onSuccess: onClose })}
        >
          Deactivate
        </Button>
      </DialogActions>
    </Stack>
  );
}
