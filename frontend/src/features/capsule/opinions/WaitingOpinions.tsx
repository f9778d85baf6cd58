import { Alert, Button, Group, Stack, Text } from "@mantine/core";
import { Link } from "react-router";

import { lookPath } from "@/features/capsule/paths";
import { useVideosById } from "@/shared/videos/search";

import { useWaitingOpinions } from "./api";

/** Above the worklist: questions to answer, and answers to read. */
export function WaitingOpinions() {
  const opinions = useWaitingOpinions().data ?? [];
  const videos = useVideosById(opinions.map(({ video_id }) => video_id)).data;
  if (opinions.length === 0 || !videos) return null;
  return (
    <Alert color="violet" role="status" title="Second opinions">
      <Stack gap={6}>
        {opinions.map(({ id, video_id, frame, asker, colleague, question, answer }) => {
          const video = videos.get(video_id);
          if (!video) return null;
          const who = answer === null ? `${asker.name} asks` : `${colleague.name} has answered`;
          return (
            <Group key={id} wrap="nowrap">
              <Text inherit flex={1} lineClamp={2} style={{ overflowWrap: "anywhere" }}>
                <b>{who}</b> about patient {video.patient_code}, frame {frame}:{" "}
                <bdi>{answer ?? question}</bdi>
              </Text>
              <Button
                component={Link}
                to={lookPath(video, frame)}
                size="compact-sm"
                variant="default"
              >
                {answer === null ? "Answer" : "Open"}
              </Button>
            </Group>
          );
        })}
      </Stack>
    </Alert>
  );
}
