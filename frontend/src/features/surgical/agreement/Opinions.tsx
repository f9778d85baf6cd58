import { Text, type TextProps } from "@mantine/core";
import { phaseName } from "@/features/surgical/phases";
import { useProject } from "@/shared/project";
import type { Dispute } from "./api";

export function Opinions({ opinions, size }: Pick<Dispute, "opinions"> & Pick<TextProps, "size">) {
  const project = useProject();
  return opinions.map(({ author, phase_id: phaseId }) => (
    <Text key={`${author.id}.${phaseId}`} size={size}>
      {author.name}: <b>{phaseName(project, phaseId)}</b>
    </Text>
  ));
}
