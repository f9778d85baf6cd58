import { Button, Group, Text } from "@mantine/core";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { editorPath } from "@/features/surgical/paths";
import { percent } from "@/shared/format";
import { Pager } from "@/shared/paging/Pager";
import { usePage } from "@/shared/paging/usePage";
import { Section } from "@/shared/ui/Page";
import { useUser } from "@/shared/session";
import { useVideosById } from "@/shared/videos/search";

import { useToLabelInFull } from "./api";
import { OperationTitle } from "./OperationTitle";

/** The surgeon's own come first, then anyone's, then those of colleagues. */
export function ValidationQueue({ limit }: { limit: number }) {
  const [user, page] = [useUser(), usePage(null, limit)];
  const { rows: waiting = [], total = 0 } = useToLabelInFull(page).data ?? {};
  const videos = useVideosById(waiting.map(({ video_id }) => video_id)).data;
  const turnOf = ({ assignee }: Schemas["Video"]) =>
    assignee ? (assignee.id === user.id ? 0 : 2) : 1;
  if (total === 0) return null;
  return (
    <Section
      title="To label in full"
      description="These operations measure the model, so every frame needs a phase, and your confirmation."
    >
      {waiting.map(({ video_id, labelled_share: share }, place) => {
        const video = videos?.get(video_id);
        if (!video) return null;
        return (
          <Group key={video.id} wrap="nowrap">
            <OperationTitle video={video} />
            <Text size="sm" c="dimmed" ml="auto" maw={260} lineClamp={2}>
              {["Assigned to you", "For anyone", `For ${video.assignee?.name}`][turnOf(video)]}
              {share > 0 && ` · ${percent(share)} labelled`}
            </Text>
            <Button
              component={Link}
              to={editorPath(video.project_id, video.id)}
              variant={place === 0 ? "filled" : "default"}
              w={100}
              flex="none"
            >
              {share > 0 ? "Continue" : "Start"}
            </Button>
          </Group>
        );
      })}
      <Pager page={page} total={total} of="operations to label" />
    </Section>
  );
}
