// What interrupts: notices, questions, notes, the list of keys and the goodbye.

import { find, get, make, setText } from "./dom.js";
import * as marks from "./marks.js";
import { send } from "./protocol.js";
import { state } from "./state.js";

/** @import {Goodbye, Notice, Question} from "./protocol.js" */

const NOTICE_MS = 4000;
const ERROR_MS = 12_000;

const dialog = (/** @type {string} */ name) => find(`${name}-dialog`, HTMLDialogElement);
const noteText = find("note-text", HTMLInputElement);
let noticeTimer = 0;
let noteFrame = 0;

/** @param {Notice} notice */
export function showNotice({ text, error }) {
  Object.assign(get("notice"), { textContent: text, className: error ? "card failed" : "card passed", hidden: false });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (get("notice").hidden = true), error ? ERROR_MS : NOTICE_MS);
}

/** @param {Question} question */
export function ask({ title, lines, yes, command }) {
  setText(get("question-title"), title);
  get("question-lines").replaceChildren(...lines.map((line) => make("li", {}, line)));
  setText(get("question-yes"), yes);
  // The second click of a double one may land here, and is no answer.
  get("question-yes").onclick = (event) => (event.detail > 1 ? event.preventDefault() : send(command.do, command));
  dialog("question").showModal();
}

export function askForNote() {
  if (!state.recording || !state.still) return;
  send("pause");
  noteFrame = state.still.frame;
  noteText.value = marks.markAt(noteFrame, "note")?.text ?? "";
  get("note-delete").hidden = noteText.value === "";
  setText(get("note-title"), `Note on frame ${noteFrame}`);
  dialog("note").showModal();
}

export function showKeys() {
  send("pause");
  dialog("help").showModal();
}

/** @param {Goodbye} goodbye */
export function sayGoodbye({ text, final }) {
  if (dialog("goodbye").open) return;
  setText(get("goodbye"), text);
  get("reconnect").hidden = final;
  dialog("goodbye").showModal();
}

get("note-form").addEventListener("submit", () => send("note", { n: noteFrame, text: noteText.value }));
get("note-cancel").addEventListener("click", () => dialog("note").close());
get("note-delete").addEventListener("click", () => {
  send("note", { n: noteFrame, text: "" });
  dialog("note").close();
});
// The page behind it is dead. Browsers that do not know closedby let Esc close it.
dialog("goodbye").addEventListener("close", () => dialog("goodbye").showModal());
get("reconnect").addEventListener("click", () => location.reload());
