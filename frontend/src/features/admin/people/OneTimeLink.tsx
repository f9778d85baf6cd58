import type { Schemas } from "@/api/client";
import { ShownOnce } from "@/shared/ui/ShownOnce";

interface Props {
  link: Schemas["InvitationLink"];
  onClose: () => void;
}

export function OneTimeLink({ link, onClose }: Props) {
  const url = new URL(link.path, window.location.origin).href;
  return (
    <ShownOnce noun="link" label="One-time link" value={url} onClose={onClose}>
      Send this link to {link.user.name}, who uses it to choose a password. It works once, within a
      week, and is not shown again.
    </ShownOnce>
  );
}
