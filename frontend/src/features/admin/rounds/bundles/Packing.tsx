import { Alert, Modal, Stack, Text } from "@mantine/core";
import { useEffect } from "react";

import { isUnfinished } from "@/shared/jobs/api";
import { JobProgress } from "@/shared/jobs/JobProgress";
import { NoWorkerWarning } from "@/shared/jobs/NoWorkerWarning";
import { Loaded } from "@/shared/ui/Loaded";

import { downloadBundle, useJob } from "./api";

interface Props {
  modelId: number;
  jobId: number;
  onClose: () => void;
}

/** Waits for the job that puts an encoder's weights within the server's reach, then downloads. */
export function Packing({ modelId, jobId, onClose }: Props) {
  const query = useJob(jobId);
  const state = query.data?.state;
  useEffect(() => {
    if (state === "done") downloadBundle(modelId);
    if (state === "done" || state === "cancelled") onClose();
  }, [state, modelId, onClose]);
  return (
    <Modal opened onClose={onClose} title="Preparing the download" size={520}>
      <Loaded query={query}>
        {(job) => (
          <Stack>
            {job.failure && <Alert color="red">{job.failure}</Alert>}
            {isUnfinished(job) && (
              <>
                <Text size="sm">
                  A worker packs the encoder once, after the work that it has now. The download then
                  starts by itself, or at once the next time that you ask for it.
                </Text>
                <NoWorkerWarning kinds={["pack"]} />
                <JobProgress job={job} />
              </>
            )}
          </Stack>
        )}
      </Loaded>
    </Modal>
  );
}
