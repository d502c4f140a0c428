// Where in the firmware something happened: a fault, or the last write to a variable.

import { get, make, setText } from "./dom.js";
import { markAt } from "./marks.js";
import { send } from "./protocol.js";
import { state } from "./state.js";

/** @import {Cause} from "./protocol.js" */

/** The last violation whose stack was asked for, so that it is asked for once. */
let followed = "";

/** Asks for the stack of the violation that starts in the frame on show, if one does. */
export function followViolation() {
  const { canDebug, showing, status, still } = state;
  const mark = canDebug && still && !status.running && markAt(still.frame, "violation");
  if (!mark) return;
  const violation = `${showing} ${mark.frame}`;
  if (violation !== followed) send("stack", { n: mark.frame, text: mark.name });
  followed = violation;
}

/** @param {string} variable */
export function askForLastWrite(variable) {
  if (state.still) send("last-write", { n: state.still.frame, text: variable });
}

/** @param {Cause} [cause] nothing to hide the last */
export function show(cause) {
  if (cause && !cause.isPending && get("cause").hidden) return; // it was closed meanwhile
  get("cause").hidden = !cause;
  if (!cause) return;
  const { title, isPending, text, frame, stack } = cause;
  setText(get("cause-title"), title);
  setText(get("cause-text"), isPending ? "Replaying to find out…" : text);
  setText(get("cause-go"), `Frame ${frame}`);
  Object.assign(get("cause-go"), { hidden: frame === null, onclick: () => send("seek", { n: frame ?? 0 }) });
  get("cause-stack").replaceChildren(...(stack ?? []).map((line) => make("li", {}, line)));
}

get("cause-close").addEventListener("click", () => show());
