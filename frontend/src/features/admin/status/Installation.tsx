import { Progress, Table } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { Section } from "@/shared/ui/Page";

import { isLow, spareBytes } from "./problems";
import { size } from "./wording";

export function Disk({ status: { disk, bucket } }: { status: Schemas["Status"] }) {
  const used = disk.total_bytes - disk.free_bytes;
  return (
    <Section
      title="Disk"
      description={
        bucket
          ? "The server’s own, which holds uploads until they are in the bucket."
          : "The one that holds the data folder."
      }
    >
      <Progress
        size="lg"
        aria-label="Disk space in use or in reserve"
        color={isLow(disk) ? "yellow" : "teal.6"}
        value={100 * (1 - spareBytes(disk) / disk.total_bytes)}
      />
      <Facts
        facts={{
          [bucket ? "Left for uploads" : "Left for footage"]: size(spareBytes(disk)),
          "Kept in reserve": size(disk.reserve_bytes),
          "In use": `${size(used)} of ${size(disk.total_bytes)}`,
        }}
      />
    </Section>
  );
}

export function Installation({ status }: { status: Schemas["Status"] }) {
  const { bucket } = status;
  const { is_embedded, is_reachable } = status.broker;
  return (
    <Section title="Installation" description={`Endoloop ${status.release}`}>
      <Facts
        facts={{
          Database: status.database,
          Broker: is_embedded ? "Embedded" : is_reachable ? "Reachable" : "Out of reach",
          ...(bucket && { Bucket: bucket.is_reachable ? bucket.url : "Out of reach" }),
          "Encoder for new projects": status.encoder,
          "Precision for new projects":
            status.precision === "auto" ? "Automatic" : status.precision,
        }}
      />
    </Section>
  );
}

function Facts({ facts }: { facts: Record<string, string> }) {
  return (
    <Table verticalSpacing={6}>
      <Table.Tbody>
        {Object.entries(facts).map(([name, value]) => (
          <Table.Tr key={name}>
            <Table.Th scope="row">{name}</Table.Th>
            <Table.Td ta="right" style={{ overflowWrap: "anywhere" }}>
              {value}
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
