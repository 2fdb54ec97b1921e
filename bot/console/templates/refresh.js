// Keeps the page up to date. It patches the elements that are there, so typing, focus and open dialogs survive.
const EVERY_MS = 10000;
let shownTitle = document.title;

const holdsTyping = (node) => [...(node.querySelectorAll?.("textarea") ?? [])].some((box) => box.value);
const isAlike = (one, other) => one.nodeName === other.nodeName && idOf(one) === idOf(other);
// A form's `id` property is its field of that name.
const idOf = (node) => node.getAttribute?.("id") ?? "";

function patch(shown, fresh) {
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    if (shown.nodeValue !== fresh.nodeValue) shown.nodeValue = fresh.nodeValue;
    return;
  }
  // It must stay the same, or a second click on a slow form would count as a new action.
  if (shown.getAttribute("name") === "page_id") return;
  for (const name of shown.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") shown.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  if (shown.nodeName !== "TEXTAREA") patchChildren(shown, fresh);
}

function patchChildren(shown, fresh) {
  const unused = new Set(shown.childNodes);
  const wanted = [...fresh.childNodes].map((child) => {
    const match = [...unused].find((node) => isAlike(node, child));
    if (!match) return child;
    unused.delete(match);
    patch(match, child);
    return match;
  });
  for (const node of unused) {
    if (holdsTyping(node)) node.classList.add("settled");
    else node.remove();
  }
  // Moving an element takes its focus and closes its dialog, so the others move around the one that is in use.
  const inUse = wanted.find((node) => node.matches?.(":focus-within, :has(:popover-open)"));
  let next = shown.firstChild;
  for (const node of wanted) {
    if (node === next || node === inUse) next = node.nextSibling;
    else shown.insertBefore(node, next);
  }
}

async function refresh() {
  let isCurrent = false;
  try {
    const response = await fetch(location.href, {
      headers: { "X-Refresh": "1" },
      signal: AbortSignal.timeout(EVERY_MS),
    });
    if (response.ok) {
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
      patchChildren(document.getElementById("content"), fresh.getElementById("content"));
      shownTitle = fresh.title;
      isCurrent = true;
    }
  } catch {
    // The banner says so, and the next round tries again.
  }
  document.getElementById("stale").hidden = isCurrent;
  document.title = isCurrent ? shownTitle : `⚠️ ${shownTitle}`;
}

setInterval(refresh, EVERY_MS);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
