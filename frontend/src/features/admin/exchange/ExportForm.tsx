import { Alert, Button, Checkbox, Group, NativeSelect, SimpleGrid } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useState } from "react";

import type { Schemas } from "@/api/client";
import { capitalised } from "@/shared/format";
import { useKind } from "@/shared/kinds";
import { useProject } from "@/shared/project";
import { Loaded } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Page";
import { Refusal } from "@/shared/ui/Refusal";
import { VideoPicker } from "@/shared/videos/VideoPicker";

import { type ExportRequest, useExport, useExportFormats } from "./api";

const ON_REQUEST = new Set(["predicted", "rated"]);

export function ExportForm() {
  return (
    <Section title="Export" description="Each label says how it came about.">
      <Loaded query={useExportFormats()}>{(formats) => <Fields formats={formats} />}</Loaded>
    </Section>
  );
}

function Fields({ formats }: { formats: Schemas["ExportFormat"][] }) {
  const [to, setTo] = useState<string | undefined>(formats[0]?.name);
  const [videoId, setVideoId] = useState("");
  const { nouns, exchange } = useKind();
  const [include, setInclude] = useState(() =>
    Object.keys(exchange.sources).filter((source) => !ON_REQUEST.has(source)),
  );
  const project = useProject();
  const tracks = project.tracks.filter(({ retired }) => !retired);
  const [unwanted, setUnwanted] = useState<number[]>([]);
  const trackIds = tracks.map(({ id }) => id);
  const wanted = trackIds.filter((id) => !unwanted.includes(id));
  const exporting = useExport();
  const download = () =>
    exporting.mutate({
      to,
      include,
      video_id: Number(videoId) || undefined,
      track_id: unwanted.length ? wanted : undefined,
    } as ExportRequest);
  return (
    <>
      <Group grow>
        <NativeSelect
          label="Format"
          data={formats.map(({ name, title, is_per_video }) => ({
            value: name,
            label: is_per_video && !videoId ? `${title} (a file for each ${nouns.video})` : title,
          }))}
          value={to}
          onChange={({ target }) => setTo(target.value)}
        />
        <VideoPicker
          label={capitalised(nouns.videos)}
          projectId={project.id}
          among={{ only_admitted: true }}
          leading={[{ value: "", label: "All" }]}
          value={videoId}
          onChange={setVideoId}
        />
      </Group>
      {tracks.length > 1 && (
        <Checkbox.Group
          label="Tracks"
          value={wanted.map(String)}
          onChange={(ids) => setUnwanted(trackIds.filter((id) => !ids.includes(String(id))))}
        >
          <Group mt="xs">
            {tracks.map(({ id, name }) => (
              <Checkbox key={id} value={String(id)} label={name} />
            ))}
          </Group>
        </Checkbox.Group>
      )}
      <Checkbox.Group label="Labels to include" value={include} onChange={setInclude}>
        <SimpleGrid cols={2} mt="xs" verticalSpacing="xs">
          {Object.entries(exchange.sources).map(([source, meaning]) => (
            <Checkbox
              key={source}
              value={source}
              label={capitalised(source)}
              description={meaning}
            />
          ))}
        </SimpleGrid>
      </Checkbox.Group>
      <Refusal error={exporting.error} />
      {!!exporting.data?.length && (
        <Alert color="yellow" role="status" title="Left out of this download">
          {exporting.data.map((sentence) => (
            <div key={sentence}>{sentence}</div>
          ))}
        </Alert>
      )}
      <Button
        mr="auto"
        leftSection={<IconDownload size={16} />}
        disabled={!include.length || (tracks.length > 0 && !wanted.length)}
        loading={exporting.isPending}
        onClick={download}
      >
        Download
      </Button>
    </>
  );
}
