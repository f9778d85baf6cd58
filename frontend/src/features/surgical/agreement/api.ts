import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";
import type { operations } from "@/api/schema.gen";
import { useTrack } from "@/features/surgical/track";
import { ANY_CHANGE } from "@/shared/news/refetching";
import { PAGE_SIZE, unwrapPage } from "@/shared/paging/usePage";
import { inProject, projectQuery, useProject, useRefreshProject } from "@/shared/project";
import { notifyRefusal } from "@/shared/ui/Refusal";

export type Dispute = Schemas["Dispute"];

/** The key and parameters of a request about the track in hand. */
function useAboutTrack(topic: string) {
  const [{ id }, track_id] = [useProject(), useTrack().id];
  const queryKey = [...projectQuery(id).queryKey, topic, track_id];
  return { queryKey, params: { ...inProject(id), query: { track_id } } };
}

export function useAgreement() {
  const { queryKey, params } = useAboutTrack("agreement");
  return useQuery({
    queryKey,
    queryFn: () => unwrap(api.GET("/api/v1/projects/{project_id}/agreement", { params })),
    meta: { news: ANY_CHANGE },
  });
}

export function useQualifications() {
  const { queryKey, params } = useAboutTrack("qualifications");
  return useQuery({
    queryKey,
    queryFn: () => unwrap(api.GET("/api/v1/projects/{project_id}/qualifications", { params })),
    meta: { news: ANY_CHANGE },
  });
}

type Asked = NonNullable<operations["list_disputes"]["parameters"]["query"]>;

/** A list from an earlier visit would offer what has been settled since. */
const OF_DISPUTES = { meta: { news: ANY_CHANGE }, gcTime: 0 };

function useDisputeRequests() {
  const { queryKey, params } = useAboutTrack("disputes");
  const ask = (asked: Asked) =>
    unwrapPage(
      api.GET("/api/v1/projects/{project_id}/disputes", {
        params: { ...params, query: { ...params.query, ...asked } },
      }),
    );
  return { queryKey, ask };
}

/** By default the open ones, oldest first. */
export function useDisputes(asked: Asked) {
  const { queryKey, ask } = useDisputeRequests();
  return useQuery({
    ...OF_DISPUTES,
    queryKey: [...queryKey, asked],
    queryFn: () => ask(asked),
    placeholderData: (last, query) =>
      query?.queryKey.at(-2) === queryKey.at(-1) ? last : undefined, // Of the same track only.
  });
}

export function useDisputeCounts() {
  const { queryKey, ask } = useDisputeRequests();
  const count = async (state: Asked["state"]) => (await ask({ state, limit: 1 })).total;
  return useQuery({
    ...OF_DISPUTES,
    queryKey: [...queryKey, "counts"],
    queryFn: async () => ({ open: await count("open"), settled: await count("settled") }),
  });
}

/** The open ones that a sitting starts with. They are asked for once. */
export function useAgenda(offset: number, sitting: number) {
  const [{ queryKey }, { ask }] = [useAboutTrack("agenda"), useDisputeRequests()];
  return useQuery({
    queryKey: ["agenda", ...queryKey, sitting],
    queryFn: () => ask({ state: "open", limit: PAGE_SIZE, offset }),
    staleTime: "static",
    gcTime: 0,
  });
}

/** A change is pending until the list shows its outcome, so that the next names the new revision. */
function useDisputeChange<Change>(mutationFn: (change: Change) => Promise<unknown>) {
  const [client, { queryKey }] = [useQueryClient(), useAboutTrack("disputes")];
  return useMutation({
    mutationFn,
    onError: notifyRefusal,
    onSettled: () => client.invalidateQueries({ queryKey }),
  });
}

const asSeen = ({ clip, revision }: Dispute) => ({
  path: { clip_id: clip.id },
  query: { revision },
});

export const useAdjudicate = () =>
  useDisputeChange(({ dispute, ...body }: Schemas["Adjudication"] & { dispute: Dispute }) =>
    unwrap(api.PUT("/api/v1/clips/{clip_id}/adjudication", { params: asSeen(dispute), body })),
  );

export const useReopen = () =>
  useDisputeChange((dispute: Dispute) =>
    unwrap(api.DELETE("/api/v1/clips/{clip_id}/adjudication", { params: asSeen(dispute) })),
  );

export function useExcludeLabeller() {
  const project = useProject();
  return useMutation({
    mutationFn: ({ personId, excluded }: { personId: number; excluded: boolean }) => {
      const others = project.excluded_labellers.map(({ id }) => id).filter((id) => id !== personId);
      return unwrap(
        api.PATCH("/api/v1/projects/{project_id}", {
          params: { ...inProject(project.id), query: { revision: project.revision } },
          body: { excluded_labeller_ids: excluded ? [...others, personId] : others },
        }),
      );
    },
    onSettled: useRefreshProject(),
    onError: notifyRefusal,
  });
}
