import type { Schemas } from "@/api/client";
import { useSignInMethods } from "@/shared/signInMethods";
import { ShownOnce } from "@/shared/ui/ShownOnce";

interface Props {
  link: Schemas["InvitationLink"];
  onClose: () => void;
}

export function OneTimeLink({ link, onClose }: Props) {
  const url = new URL(link.path, window.location.origin).href;
  const provider = useSignInMethods().data?.provider;
  return (
    <ShownOnce noun="link" label="One-time link" value={url} onClose={onClose}>
      Send this link to {link.user.name}, who uses it to{" "}
      {provider ? "sign in to this account" : "choose a password"}. It works once, within a week,
      and is not shown again.
    </ShownOnce>
  );
}
