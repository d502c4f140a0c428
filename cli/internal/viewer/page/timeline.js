// Chooses the stretch of frames that the timeline shows, and fetches its lanes.

import { clamp, find, get, onDrag, setText } from "./dom.js";
import { GUTTER, Painter, sharesOf } from "./lanes.js";
import { send } from "./protocol.js";

/** @import {Findings, Lanes, Mark, Opened} from "./protocol.js" */

const MIN_FRAMES = 16;
/** A new recording starts with this much room, and scrolls once it is full. */
const LIVE_FRAMES = 1200;
const FETCH_EVERY_MS = 80;

const canvas = find("timeline", HTMLCanvasElement);
const painter = new Painter(canvas);
/** @type {Opened | undefined} */
let opened;
/** @type {Lanes | undefined} */
let lanes;
/** @type {Mark[]} */
let marks = [];
/** @type {Findings["differences"]} */
let differences = null;
let frame = 0;
let length = 0;
/** The stretch on show. Infinity is the whole tape. */
let first = 0;
let span = Infinity;
let outdated = false;
let dirty = false;
let fetchedAt = 0;

const widest = () => Math.max(length, opened?.recording ? LIVE_FRAMES : MIN_FRAMES);
const shownFrames = () => Math.round(Math.min(span, widest()));

/** @param {Opened} next */
export function open(next) {
  opened = next;
  lanes = undefined;
  marks = [];
  frame = length = first = 0;
  span = next.recording ? LIVE_FRAMES : Infinity;
}

/** @param {number} frames the tape's length; call it too when the index has grown */
export function setLength(frames) {
  length = frames;
  scrollTo(first);
}

/** @param {number} next */
export function setFrame(next) {
  frame = next;
  dirty = true;
  const frames = shownFrames();
  if (frame < first || frame >= first + frames) scrollTo(frame - frames / 4);
}

/**
 * @param {Mark[]} next
 * @param {Findings} findings
 */
export function setMarks(next, findings) {
  differences = findings.differences;
  marks = next;
  dirty = true;
}

/** @param {Lanes} next */
export function setLanes(next) {
  lanes = next;
  const peakPercent = Math.round(100 * Math.max(...sharesOf(lanes)));
  setText(get("peak"), lanes.budgetCycles.some(Boolean) ? `peak here: ${peakPercent}% of the budget (dashed)` : "");
  dirty = true;
}

/** @param {number} next */
function scrollTo(next) {
  const room = opened?.recording ? (shownFrames() * 3) / 4 : 0;
  first = Math.round(clamp(next, 0, length + room - shownFrames()));
  outdated = dirty = true;
}

/**
 * @param {number} factor above 1 shows fewer frames
 * @param {number} [anchor] the frame that stays where it is; without one, the playhead is centred
 */
export function zoom(factor, anchor) {
  const before = shownFrames();
  span = clamp(Math.min(span, widest()) / factor, MIN_FRAMES, widest());
  if (anchor === undefined) scrollTo(frame - shownFrames() / 2);
  else scrollTo(anchor - ((anchor - first) * shownFrames()) / before);
}

/**
 * Call it at each refresh of the display.
 * @param {number} now in milliseconds
 */
export function refresh(now) {
  if (!opened || canvas.clientWidth === 0) return;
  const frames = shownFrames();
  if (outdated && now - fetchedAt >= FETCH_EVERY_MS) {
    send("lanes", { n: first, frames, columns: canvas.clientWidth - GUTTER });
    outdated = false;
    fetchedAt = now;
  }
  if (dirty && lanes) painter.draw({ opened, lanes, marks, differences, frame, first, frames });
  dirty = false;
}

/** @param {MouseEvent} event */
const frameUnder = (event) => first + clamp((event.offsetX - GUTTER) / (canvas.clientWidth - GUTTER), 0, 0.999999) * shownFrames();

onDrag(canvas, (event) => send("seek", { n: Math.floor(frameUnder(event)) }));
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
  if (sideways) scrollTo(first + ((event.deltaX || event.deltaY) * shownFrames()) / canvas.clientWidth);
  else zoom(2 ** (-event.deltaY / 200), frameUnder(event));
}, { passive: false });

addEventListener("resize", () => scrollTo(first));
new ResizeObserver(() => scrollTo(first)).observe(canvas);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  painter.colours.clear();
  dirty = true;
});
