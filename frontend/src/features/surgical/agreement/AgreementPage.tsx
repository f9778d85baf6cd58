import { Button, Group, Text } from "@mantine/core";
import { Link } from "react-router";
import type { Schemas } from "@/api/client";
import { percent, plural } from "@/shared/format";
import { Loaded } from "@/shared/ui/Loaded";
import { Page, Section } from "@/shared/ui/Page";
import { useProject } from "@/shared/project";
import { type Dispute, useAgreement, useDisputes } from "./api";
import { readKappa, whatKappaNeeds } from "./kappa";
import { Labellers } from "./Labellers";

export function AgreementPage() {
  const [agreement, disputes] = [useAgreement(), useDisputes()];
  return (
    <Page title="Agreement" description="How alike two surgeons label the same clip." narrow>
      <Loaded query={agreement}>
        {(measured) => (
          <>
            <Section
              title="Between surgeons"
              description="Cohen’s kappa: 1 is full agreement, 0 is what chance would give."
            >
              <Kappa {...measured} />
            </Section>
            <Section title="Disputes" description="Disagreements, and clips answered “unsure”.">
              <Loaded query={disputes}>{(all) => <Disputes disputes={all} />}</Loaded>
            </Section>
            <Labellers labellers={measured.labellers} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Kappa({ kappa, pairs, agreed }: Schemas["Agreement"]) {
  const project = useProject();
  return (
    <Group wrap="nowrap" gap="lg">
      {kappa !== null && (
        <Text component="output" aria-label="Kappa" fz={40} fw={600} lh={1}>
          {kappa.toFixed(2)}
        </Text>
      )}
      <div>
        <Text fw={600}>{kappa === null ? "Not measured yet" : readKappa(kappa, pairs)}</Text>
        <Text size="sm" c="dimmed">
          {pairs > 0 &&
            `The same phase on ${agreed} of ${plural(pairs, "clip")} (${percent(agreed / pairs)}). `}
          {kappa === null && whatKappaNeeds(project, pairs)}
        </Text>
      </div>
    </Group>
  );
}

function Disputes({ disputes }: { disputes: Dispute[] }) {
  const settled = disputes.filter((dispute) => dispute.settled).length;
  const open = disputes.length - settled;
  return (
    <Group>
      {open === 0 ? (
        <Text size="sm">Nothing to settle.</Text>
      ) : (
        <Button component={Link} to="disputes">
          Settle {plural(open, "dispute")}
        </Button>
      )}
      {settled > 0 && (
        <Button component={Link} to="settled" variant="default">
          {plural(settled, "settled dispute")}
        </Button>
      )}
    </Group>
  );
}
