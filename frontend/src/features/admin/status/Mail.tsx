import { Alert, Button, Group, Text } from "@mantine/core";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";

import { api, unwrap } from "@/api/client";
import { moment, plural } from "@/shared/format";
import { Section } from "@/shared/ui/Page";
import { Refusal } from "@/shared/ui/Refusal";

const MAIL = ["mail"];

export function Mail() {
  const queryClient = useQueryClient();
  const { data: mail } = useQuery({
    queryKey: MAIL,
    queryFn: () => unwrap(api.GET("/api/v1/mail")),
    refetchInterval: ({ state }) => (state.data?.is_testing ? 1000 : 5000),
  });
  const test = useMutation({
    mutationFn: () => unwrap(api.POST("/api/v1/mail/tests")),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: MAIL }),
  });
  if (!mail?.is_set_up) return null;
  const [latest] = mail.failures;
  const isTesting = test.isPending || mail.is_testing;
  const own = isTesting ? null : mail.last_own;
  return (
    <Section title="Mail" description="Unread notices go to those who have an address.">
      {latest && (
        <Alert
          color="yellow"
          title={`Mail to ${plural(mail.failures.length, "person", "people")} is waiting`}
        >
          {latest.failure} That was for {latest.name}, at {moment(latest.tried_at)}. It is tried
          again every five minutes.
        </Alert>
      )}
      <Refusal error={test.error} />
      <Group wrap="nowrap">
        <Button variant="default" flex="none" loading={isTesting} onClick={() => test.mutate()}>
          Send me a test mail
        </Button>
        {own && (
          <Text size="sm" c={own.failure ? "red.4" : "dimmed"} role="status">
            Your last mail, {moment(own.tried_at)}: {own.failure ?? "the mail server took it."}
          </Text>
        )}
      </Group>
    </Section>
  );
}
