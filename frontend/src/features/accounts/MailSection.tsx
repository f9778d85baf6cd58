import { Alert, Button, Checkbox, Group, Stack, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";

import type { Schemas } from "@/api/client";
import { Section } from "@/shared/ui/Page";
import { Refusal } from "@/shared/ui/Refusal";

import { useChangeMailbox, useMailbox } from "./api";

const ADDRESS = /^([\w.%+'-]+@[a-z\d-]+(\.[a-z\d-]+)*)?$/i;

export function MailSection() {
  const { data: mailbox } = useMailbox();
  if (!mailbox?.is_set_up) return null;
  return (
    <Section
      title="Mail"
      description="A mail says what kind of work waits, and how much. It names no patient."
    >
      <MailForm mailbox={mailbox} />
    </Section>
  );
}

function MailForm({ mailbox }: { mailbox: Schemas["Mailbox"] }) {
  const change = useChangeMailbox();
  const form = useForm({
    initialValues: { address: mailbox.address ?? "", wants_mail: mailbox.wants_mail },
    validate: { address: (text) => (ADDRESS.test(text.trim()) ? null : "Enter one mail address.") },
  });
  const submit = form.onSubmit(({ address, wants_mail }) =>
    change.mutate(
      { address: address.trim() || null, wants_mail },
      { onSuccess: () => form.resetDirty({ address, wants_mail }) },
    ),
  );
  return (
    <form onSubmit={submit}>
      <Stack maw={380}>
        <TextInput
          label="Mail address"
          description={`Left empty, mail goes ${mailbox.provider_address ? `to ${mailbox.provider_address}` : "nowhere"}.`}
          inputMode="email"
          autoComplete="email"
          {...form.getInputProps("address")}
        />
        <Checkbox
          label="Mail me the notices that I have not read"
          {...form.getInputProps("wants_mail", { type: "checkbox" })}
        />
        <Refusal error={change.error} />
        {change.isSuccess && !form.isDirty() && <Alert>Your mail settings have been saved.</Alert>}
        <Group>
          <Button type="submit" variant="default" loading={change.isPending}>
            Save
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
