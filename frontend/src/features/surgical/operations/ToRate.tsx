import { Button, Group, Text } from "@mantine/core";
import { Link } from "react-router";

import { editorPath } from "@/features/surgical/paths";
import { openRating, ratingsOf, useRatedOperations } from "@/features/surgical/raters/api";
import { Pager } from "@/shared/paging/Pager";
import { usePage } from "@/shared/paging/usePage";
import { useUser } from "@/shared/session";
import { Section } from "@/shared/ui/Page";
import { useVideosById } from "@/shared/videos/search";

import { OperationTitle } from "./OperationTitle";

export function ToRate({ limit }: { limit: number }) {
  const page = usePage(null, limit);
  const open = useRatedOperations({ only: "mine_open", ...page.query }).data;
  const [user, ratings] = [useUser(), open?.rows.ratings ?? []];
  const ids = [...new Set(ratings.map(({ video_id }) => video_id))];
  const videos = useVideosById(ids).data;
  const waiting = ids.flatMap((id) => {
    const [video, rating] = [
      videos?.get(id),
      openRating(ratingsOf(open?.rows, id).ratings, user.id),
    ];
    return video && rating ? [{ video, rating }] : [];
  });
  if (!open?.total) return null;
  return (
    <Section title="Yours to rate" description="Label each in full on your own, and hand it in.">
      {waiting.map(({ video, rating }, place) => (
        <Group key={video.id} wrap="nowrap">
          <OperationTitle video={video} />
          <Text size="sm" c="dimmed" ml="auto">
            {rating.is_qualification && "Qualification"}
          </Text>
          <Button
            component={Link}
            to={editorPath(video.project_id, video.id)}
            variant={place === 0 ? "filled" : "default"}
            w={100}
            flex="none"
          >
            Rate
          </Button>
        </Group>
      ))}
      <Pager page={page} total={open.total} of="operations to rate" />
    </Section>
  );
}
