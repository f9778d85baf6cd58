import { useMutation } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import { useRefreshProject } from "@/shared/project";
import { notifyRefusal } from "@/shared/ui/Refusal";

type Job = Schemas["Job"];

export const isUnfinished = (job: Job) => job.state === "queued" || job.state === "running";

export function useCancelJob(job_id: number) {
  return useMutation({
    mutationFn: () =>
      unwrap(api.POST("/api/v1/jobs/{job_id}/cancellation", { params: { path: { job_id } } })),
    onSuccess: useRefreshProject(),
    onError: notifyRefusal,
  });
}
