import { EmptyState } from "@/shared/ui/EmptyState";
import { Loaded } from "@/shared/ui/Loaded";
import { Page } from "@/shared/ui/Page";
import { useUser } from "@/shared/session";
import { AddVideos } from "@/shared/videos/AddVideos";
import { useVideoCounts } from "@/shared/videos/search";
import { Worklist } from "./Worklist";

export function StudiesPage() {
  const { role } = useUser();
  return (
    <Page
      title="Studies"
      description="Flags say where to look first. A study without flags may still be abnormal."
      actions={role !== "surgeon" && <AddVideos />}
    >
      <Loaded query={useVideoCounts()}>
        {(counts) =>
          counts.total ? (
            <Worklist counts={counts} />
          ) : (
            <EmptyState title="No studies yet">
              {role === "surgeon"
                ? "Physicians and admins add them."
                : "Start with “Add studies”, above. A study is a video, or a zip or folder of frames."}
            </EmptyState>
          )
        }
      </Loaded>
    </Page>
  );
}
