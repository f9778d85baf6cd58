import type { ReactNode } from "react";
import { phaseColor, phaseName, phaseOf } from "@/features/surgical/phases";
import type { Footage } from "@/shared/player/footage";
import { useProject } from "@/shared/project";
import { type Label, runsOf, type Span } from "@/features/surgical/editor/edits/spans";
import classes from "./tracks.module.css";
import { placed, type View } from "./view";
import { describeSpan, SOURCE_NAMES } from "@/features/surgical/editor/edits/wording";

export interface Scale {
  footage: Footage;
  view: View;
}

export function Track(props: { name: string; height: number; children: ReactNode }) {
  return (
    <div className={classes.track} style={{ height: props.height }}>
      <span className={classes.trackName}>{props.name}</span>
      <div role="group" aria-label={props.name || undefined} className={classes.lane}>
        {props.children}
      </div>
    </div>
  );
}

export function Note({ children }: { children: ReactNode }) {
  return <span className={classes.note}>{children}</span>;
}

export function inSight<Kind extends Span>({ footage, view }: Scale, spans: readonly Kind[]) {
  return spans.flatMap((span) => {
    const place = placed(view, footage.timeOf(span.start_frame), footage.timeOf(span.end_frame));
    return place ? [{ span, place }] : [];
  });
}

/** Colour tells the phase and texture the source. A phase is named once for each of its runs. */
export function Labels({ labels, ...scale }: Scale & { labels: readonly Label[] }) {
  const project = useProject();
  return (
    <>
      {inSight(scale, labels).map(({ span, place }) => (
        <div
          key={span.start_frame}
          className={classes.span}
          data-source={span.source}
          style={{ ...place, color: phaseColor(project, span.phase_id) }}
          title={`${describeSpan(project, scale.footage, span)}. ${SOURCE_NAMES[span.source]}`}
        />
      ))}
      {inSight(scale, runsOf(labels)).map(({ span, place }) => (
        <div key={span.start_frame} className={classes.name} style={place}>
          <span>{phaseName(project, span.phase_id)}</span>
          <KeyInPlaceOfName phaseId={span.phase_id} />
        </div>
      ))}
    </>
  );
}

/** Shown where a span is too narrow for its name. */
export function KeyInPlaceOfName({ phaseId }: { phaseId: number }) {
  return <b aria-hidden data-key={phaseOf(useProject(), phaseId)?.key} />;
}

export function Rechecks({ spans, ...scale }: Scale & { spans: readonly Span[] }) {
  return inSight(scale, spans).map(({ span, place }, order) => (
    <div key={order} className={classes.recheck} style={place} data-frame={span.start_frame}>
      !
    </div>
  ));
}
