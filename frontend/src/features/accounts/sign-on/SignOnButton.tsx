import { Button, type ButtonProps } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import { Refusal } from "@/shared/ui/Refusal";

import { beginSignOn, type Purpose } from "./attempts";

export function SignOnButton({ purpose, ...look }: ButtonProps & { purpose: Purpose }) {
  const begin = useMutation({ mutationFn: beginSignOn });
  return (
    <>
      <Button loading={begin.isPending} onClick={() => begin.mutate(purpose)} {...look} />
      <Refusal error={begin.error} />
    </>
  );
}
