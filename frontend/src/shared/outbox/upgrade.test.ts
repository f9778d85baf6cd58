import { expect, test, vi } from "vitest";

import { MemoryStorage, openTab } from "./examples";
import { send } from "./requests";
import { upgradeUnsent } from "./upgrade";

const calls = vi.hoisted(() => {
  const calls: [string, unknown][] = [];
  const saved = {
    landmarks: { gastric: { frame: 1 } },
    report: { assessment: { indication: "Anaemia", conclusion: "" } },
  };
  vi.stubGlobal(
    "Request",
    class extends Request {
      constructor(path: string, options: RequestInit) {
        super(`http://endoloop.test${path}`, options);
      }
    },
  );
  vi.stubGlobal("fetch", async (request: Request) => {
    if (request.method === "GET") return Response.json(saved);
    const body = JSON.parse((await request.text()) || "null");
    calls.push([`${request.method} ${request.url.split("/v1/")[1]}`, body]);
    return request.url.includes("edits")
      ? Response.json({ revision: 9 })
      : new Response(null, { status: 204 });
  });
  return calls;
});

test("what the earlier queues left unsent is sent, in order and as its author's", async () => {
  const answer = { key: "k", clip: { id: 5, video_id: 1 }, phaseId: 3, seconds: 2 };
  const edit = { key: "e", spans: [{ phase_id: 1 }, { phase_id: 2 }], confirms: false, seconds: 1 };
  const unsaved = [
    { kind: "edit", ...edit },
    { kind: "undo", edit, restores: {} },
  ];
  const changes = [
    { kind: "looking", looking: { seen: [[0, 4]] } },
    { kind: "finding", finding: { key: "f", source: "reviewed", frame: 2 } },
    { kind: "dismissal", dismissal: { key: "d", kind: "normal" } },
    { kind: "removal", key: "f" },
    { kind: "landmark", name: "caecal", landmark: { frame: 8 } },
  ];
  const local = new MemoryStorage();
  const keep = (name: string, value: object) =>
    local.setItem(`endoloop.${name}`, JSON.stringify(value));
  keep("outbox.1.k.undo", { order: 11, change: { kind: "undo", answer } });
  keep("outbox.1.k.answer", { order: 10, change: { kind: "answer", answer } });
  keep("edits.1.2", { unsaved, revision: 7 });
  changes.forEach((change, place) =>
    keep(`review.1.3.${9 - place}`, { order: 20 + place, change }),
  );
  keep("assessment.2.4", { conclusion: "Normal" });

  upgradeUnsent(local, openTab(send, local).storage);
  for (const userId of [1, 2]) await openTab(send, local, { userId }).outbox.flush();

  expect(calls).toEqual([
    ["POST videos/2/edits?author_id=1", { ...edit, revision: 7 }],
    ["DELETE videos/2/edits/e?revision=9&author_id=1", null],
    ["POST clips/5/answers?author_id=1", { key: "k", phase_id: 3, seconds: 2 }],
    ["DELETE clips/5/answers/k?author_id=1", null],
    ["POST studies/3/looking?author_id=1", { seen: [[0, 4]] }],
    ["PUT studies/3/findings/f?author_id=1", { frame: 2 }],
    ["PUT studies/3/dismissals/d?author_id=1", { kind: "normal" }],
    ["DELETE studies/3/verdicts/f?author_id=1", null],
    ["PUT studies/3/landmarks?author_id=1", { gastric: { frame: 1 }, caecal: { frame: 8 } }],
    ["PUT studies/4/assessment?author_id=2", { indication: "Anaemia", conclusion: "Normal" }],
  ]);
  openTab(send, local);
  expect(local.length).toBe(0);
});
