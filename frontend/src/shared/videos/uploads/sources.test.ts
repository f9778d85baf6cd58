import { expect, test } from "vitest";

import { findSources } from "./sources";

const dropped = (...paths: string[]) =>
  findSources(
    paths.map((path) => Object.assign(new File([], path.split("/").at(-1)!), { path })),
  ).map((source) => [source.name, "file" in source ? source.file.name : source.frames.length]);

test("each file chosen by itself is a video, whatever its ending", () => {
  expect(dropped("./case 10.mp4", "./case 9.v2.mxf")).toEqual([
    ["case 9.v2", "case 9.v2.mxf"],
    ["case 10", "case 10.mp4"],
  ]);
});

test("each folder of pictures is one video, without the files that lie beside them", () => {
  const paths = [
    "a/1.jpg",
    "a/2.JPG",
    "a/._1.jpg",
    "a/Thumbs.db",
    "b/1.png",
    "findings.csv",
    "c.wmv",
  ];
  expect(dropped(...paths.map((path) => `/studies/${path}`))).toEqual([
    ["a", 2],
    ["b", 1],
    ["c", "c.wmv"],
  ]);
});

test("two patients' folders with the same name are never merged", () => {
  expect(dropped("/p1/frames/1.jpg", "/p2/frames/1.jpg")).toEqual([
    ["frames", 1],
    ["frames", 1],
  ]);
});
