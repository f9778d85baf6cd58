import { Alert, Code } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";

import type { Schemas } from "@/api/client";
import { useWorkersOnline } from "@/shared/news/useNews";
import { useIsAdmin } from "@/shared/session";

const MEDIA_JOBS = new Set<Schemas["Job"]["kind"]>(["decode", "export", "describe"]);

export function NoWorkerWarning({ kinds }: { kinds: Schemas["Job"]["kind"][] }) {
  const admin = useIsAdmin();
  const online = useWorkersOnline();
  if (kinds.every((kind) => online[MEDIA_JOBS.has(kind) ? "media" : "model"] > 0)) return null;
  return (
    <Alert color="yellow" icon={<IconAlertTriangle />} title="No worker is online">
      Processing waits until one is.{" "}
      {admin ? (
        <>
          Start one with <Code>endoloop worker</Code>.
        </>
      ) : (
        "Please tell an admin."
      )}
    </Alert>
  );
}
