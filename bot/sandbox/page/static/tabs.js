import { fromTemplate } from "./dom.js";
import { showIdentity } from "./identity.js";

// The same width as in panes.css.
const narrow = matchMedia("(max-width: 1099px)");
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

// Which panes show. Each column shows one of its panes, and on a narrow screen one column shows at a time.
export class Tabs {
  #entries = [];
  #inFront = new Map();
  #selected = null;

  constructor(list) {
    this.list = list;
    narrow.onchange = () => this.#draw();
    list.onkeydown = ({ key }) => {
      if (!ARROWS[key]) return;
      const shown = [...this.#inFront.values()];
      const neighbour = shown.at((shown.indexOf(this.#selected) + ARROWS[key]) % shown.length);
      this.select(neighbour.pane);
      neighbour.tab.focus();
    };
  }

  add(pane, state) {
    const tab = fromTemplate("tab");
    showIdentity(tab, state);
    tab.dataset.tab = pane.key;
    tab.setAttribute("aria-controls", pane.root.id);
    tab.onclick = () => this.select(pane);
    this.list.append(tab);
    const entry = { pane, tab, title: state.title, column: state.column, unread: 0, switches: [] };
    for (const other of this.#sharing(entry)) {
      this.#addSwitch(entry, other);
      this.#addSwitch(other, entry);
    }
    this.#entries.push(entry);
    if (!this.#inFront.has(entry.column)) this.#inFront.set(entry.column, entry);
    this.select(this.#entries[0].pane);
  }

  select(pane) {
    this.#selected = this.#entry(pane);
    this.#inFront.set(this.#selected.column, this.#selected);
    this.#draw();
  }

  countUnread(pane, arrived) {
    this.#entry(pane).unread += arrived;
    if (arrived) this.#draw();
  }

  #entry(pane) {
    return this.#entries.find((entry) => entry.pane === pane);
  }

  #sharing({ column }) {
    return this.#entries.filter((entry) => entry.column === column);
  }

  #addSwitch(from, to) {
    const button = fromTemplate("switch");
    button.querySelector("span").textContent = to.title;
    button.ariaLabel = `Show ${to.title}`;
    button.onclick = () => {
      this.select(to.pane);
      to.pane.root.querySelector(".switch").focus();
    };
    from.pane.root.querySelector("header").append(button);
    to.switches.push(button);
  }

  #draw() {
    for (const entry of this.#entries) {
      const { pane, tab } = entry;
      const selected = entry === this.#selected;
      tab.hidden = entry !== this.#inFront.get(entry.column);
      pane.root.hidden = tab.hidden || (narrow.matches && !selected);
      pane.root.setAttribute("role", narrow.matches ? "tabpanel" : "region");
      if (!pane.root.hidden) entry.unread = 0;
      tab.setAttribute("aria-selected", selected);
      tab.tabIndex = selected ? 0 : -1;
    }
    for (const entry of this.#entries) {
      showUnread(entry.tab, this.#sharing(entry).reduce((sum, { unread }) => sum + unread, 0));
      entry.switches.forEach((button) => showUnread(button, entry.unread));
    }
  }
}

function showUnread(button, count) {
  Object.assign(button.querySelector(".badge"), { textContent: count, hidden: !count, ariaLabel: `${count} unread` });
}
