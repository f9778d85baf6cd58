import { Alert } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { useNouns } from "@/shared/kinds";
import { Section } from "@/shared/ui/Page";

import { ModelCard } from "./ModelCard";

interface Props {
  model: Schemas["Model"];
  origin: Schemas["Origin"];
}

export function ImportedModel({ model, origin }: Props) {
  const { videos } = useNouns();
  return (
    <>
      <Alert
        color="gray"
        role="status"
        title={`Made elsewhere, and not measured on your ${videos}`}
      >
        {model.active
          ? `It reads this project’s ${videos}, old and new.`
          : `It reads no ${videos} until you make it active.`}{" "}
        A round that runs while it is active is compared with it on your validation {videos}.
      </Alert>
      <Section title="Model card" description="As its file gives it.">
        <ModelCard origin={origin} />
      </Section>
    </>
  );
}
