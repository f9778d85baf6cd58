import { Anchor, Center, Group, Image, Text } from "@mantine/core";
import { IconMovie } from "@tabler/icons-react";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { mediaOf, thumbnailUrl } from "@/api/media";
import { editorPath } from "@/features/surgical/paths";
import { clock } from "@/shared/format";
import { useProject } from "@/shared/project";
import { OriginalName } from "@/shared/videos/OriginalName";

const PICTURE = { w: 78, h: 44, flex: "none", bdrs: "sm" };

export function OperationTitle({ video }: { video: Schemas["Video"] }) {
  const { id, sample_rate } = useProject();
  const { frames, duration_s } = video;
  const samples = Math.min(frames ?? 0, (sample_rate ?? 0) * (duration_s ?? 0));
  return (
    <Anchor component={Link} to={editorPath(id, video.id)} c="inherit" display="block">
      <Group gap="sm" wrap="nowrap">
        {video.has_pictures ? (
          <Image
            src={thumbnailUrl(mediaOf(video), Math.floor(samples / 2))}
            alt=""
            loading="lazy"
            {...PICTURE}
          />
        ) : (
          <Center bg="dark.6" c="dark.3" {...PICTURE}>
            <IconMovie size={20} />
          </Center>
        )}
        <div>
          <Text
            size="sm"
            fw={500}
            miw={72}
            maw={320}
            lineClamp={2}
            title={video.name}
            style={{ overflowWrap: "anywhere" }}
          >
            {video.name}
          </Text>
          <OriginalName video={video} />
          <Text size="xs" c="dimmed">
            {duration_s !== null && clock(duration_s)}
          </Text>
        </div>
      </Group>
    </Anchor>
  );
}
