import { Button, Group, PasswordInput, Stack } from "@mantine/core";
import { isNotEmpty, useForm } from "@mantine/form";
import { useMutation } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import { Refusal } from "@/shared/ui/Refusal";

import { beginSignOn } from "./attempts";

export function LinkForm() {
  const link = useMutation({
    async mutationFn(body: Schemas["LinkRequest"]) {
      const { invitation } = await unwrap(api.POST("/api/v1/sign-on/permits", { body }));
      await beginSignOn({ invitation, path: "/account" });
    },
  });
  const form = useForm({
    initialValues: { password: "" },
    validate: { password: isNotEmpty("Enter your password.") },
  });
  return (
    <form onSubmit={form.onSubmit((proof) => link.mutate(proof))}>
      <Stack maw={380}>
        <PasswordInput
          label="Your Endoloop password"
          autoComplete="current-password"
          {...form.getInputProps("password")}
        />
        <Refusal error={link.error} />
        <Group>
          <Button type="submit" loading={link.isPending}>
            Link account
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
