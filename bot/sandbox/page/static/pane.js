import { Composer } from "./composer.js";
import { fromTemplate } from "./dom.js";
import { showIdentity } from "./identity.js";
import { Log } from "./log.js";
import { post } from "./server.js";

const TOAST_MS = 4000;

export class Pane {
  #answeredPress;
  #toastTimer;

  constructor(state, onVisitorAction) {
    this.onVisitorAction = onVisitorAction;
    this.key = state.key;
    this.root = fromTemplate("pane");
    this.root.id = `pane-${state.key}`;
    this.root.dataset.pane = state.key;
    this.root.classList.toggle("group", state.isGroup);
    this.root.setAttribute("aria-label", state.title);
    this.root.querySelector(".log").setAttribute("aria-label", `Messages: ${state.title}`);
    showIdentity(this.root, state);

    const act = (action) => this.#act(action);
    const replyTo = (message) => this.composer.replyTo(message, { focus: true });
    const edit = (message) => this.composer.edit(message);
    this.composer = new Composer(this.root.querySelector("form"), state.people, act);
    this.log = new Log(this.root.querySelector(".log"), { act, replyTo, edit });
    this.#answeredPress = state.lastPress?.number;
  }

  // Returns how many messages are new.
  update({ people, messages, lastPress }) {
    this.composer.people = people;
    const arrived = this.log.update(messages);
    arrived.forEach((message) => this.composer.notice(message));
    this.log.markButton("waiting", lastPress?.message, lastPress?.answered ? null : lastPress?.label);
    if (lastPress?.answered && lastPress.number !== this.#answeredPress) {
      this.#answeredPress = lastPress.number;
      this.#toast(lastPress.answer);
    }
    return arrived.length;
  }

  highlight(spotlight) {
    if (!spotlight && !this.root.hasAttribute("data-highlighted")) return;
    this.root.toggleAttribute("data-highlighted", Boolean(spotlight));
    this.log.follow(spotlight);
  }

  async #act(action) {
    this.root.removeAttribute("data-highlighted");
    if (action.action === "say") this.log.follow(null);
    else this.log.stay();
    this.onVisitorAction();
    const person = this.composer.person?.id;
    const problem = await post(`panes/${encodeURIComponent(this.key)}`, { person, ...action });
    if (problem) this.#toast(problem);
    return !problem;
  }

  #toast(text) {
    const toast = this.root.querySelector(".toast");
    toast.textContent = text;
    clearTimeout(this.#toastTimer);
    this.#toastTimer = setTimeout(() => (toast.textContent = ""), TOAST_MS);
  }
}
