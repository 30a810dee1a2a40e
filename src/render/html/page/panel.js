// The panel at the side, which shows whatever the address names.
import { address, followAddress, goBack } from "./address.js";
import { button, el } from "./dom.js";

/** @import { Child } from "./dom.js" */
/** @typedef {{title: string, lead: Child[], body: (Child | Child[])[], isWide?: boolean}} PanelContent */

const PANEL_KEYS = ["open", "with", "problem"];

/** @param {(keys: URLSearchParams) => PanelContent} contentOf */
export function showPanels(contentOf) {
  let shown = "";
  followAddress(() => {
    const keys = address();
    const wanted = keys.has("open") ? JSON.stringify(PANEL_KEYS.map((key) => keys.get(key))) : "";
    if (wanted === shown) return;
    shown = wanted;
    const old = document.querySelector("dialog");
    // Closing it gives the focus back to the cell that opened it.
    old?.close();
    old?.remove();
    if (wanted) openPanel(contentOf(keys));
  });
}

/** @param {PanelContent} content */
function openPanel({ title, lead, body, isWide }) {
  const dialog = el("dialog", { "aria-labelledby": "opened", class: isWide ? "wide" : "" });
  const titles = el("div", {}, el("h2", { id: "opened" }, title), el("p", {}, lead));
  dialog.append(
    el("header", {}, titles, button("Close", () => dialog.close())),
    // Focused, so that the arrow keys scroll it.
    el("div", { class: "body", tabindex: 0, autofocus: "" }, ...body),
  );
  closeOnClickOutside(dialog);
  dialog.addEventListener("close", () => {
    if (dialog.isConnected) goBack(Object.fromEntries(PANEL_KEYS.map((key) => [key, null])));
  });
  document.body.append(dialog);
  dialog.showModal();
}

/** Not on the rest of the double click that opened it, nor where a selection ends. @param {HTMLDialogElement} dialog */
function closeOnClickOutside(dialog) {
  /** @type {EventTarget | null} where the first press of a click in this panel fell */
  let pressed = null;
  dialog.addEventListener("mousedown", (event) => {
    if (event.detail <= 1) pressed = event.target;
    else if (pressed === null) event.preventDefault();
  });
  /** @param {MouseEvent} event */
  const onClick = (event) => {
    if (event.detail > 1 && pressed === null) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.target === dialog && pressed === dialog) {
      dialog.close();
    }
  };
  dialog.addEventListener("click", onClick, { capture: true });
}
