import { downloadZip } from "client-zip";
import { expect, test } from "vitest";

import { zipOf } from "./zipping";

const frames = ["a", "b", "c"].map((name) => new File([name.repeat(700)], `${name}.jpg`));

test("any slices, in any order, are those of one whole zip", async () => {
  const whole = await downloadZip(frames).blob();
  const zip = zipOf("study.zip", frames.toReversed());
  expect(zip.size).toBe(whole.size);
  for (const start of [1500, 0, 400, 410, 1700, zip.size - 400, 399]) {
    const pieces = [await zip.slice(start, start + 400), whole.slice(start, start + 400)];
    const [sent, expected] = await Promise.all(pieces.map((piece) => piece.bytes()));
    expect(sent).toEqual(expected);
  }
});
