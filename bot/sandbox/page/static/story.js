import { setText } from "./dom.js";
import { post } from "./server.js";

const READING_MS = 3600;

// The server plays each step and remembers the place. This only keeps time and shows it.
export class StoryBar {
  #playing = false;
  #timer = null;
  #state = null;

  constructor(root, opener) {
    this.root = root;
    this.opener = opener;
    this.part = (name) => root.querySelector(`[data-${name}]`);
    this.part("play").onclick = () => (this.#playing ? this.pause() : this.#play());
    this.part("next").onclick = () => {
      this.pause();
      this.#advance();
    };
    this.part("skip").onclick = () => post("story/skip");
    this.part("close").onclick = () => this.#setOpen(false);
    opener.onclick = () => this.#setOpen(true);
  }

  update(state) {
    const stuck = state.problem && !this.#state?.problem;
    const finished = state.done === state.length;
    this.#state = state;
    if (stuck || finished) this.pause();

    this.root.hidden = state.length === 0 || !this.opener.hidden;
    this.root.dataset.done = state.done;
    this.root.toggleAttribute("data-busy", state.busy);
    this.part("next").setAttribute("aria-disabled", state.busy);
    Object.assign(this.root.querySelector("progress"), { max: state.length || 1, value: state.done });
    if (state.spotlight) {
      setText(this.part("count"), `Step ${state.spotlight.number} of ${state.length}`);
      setText(this.part("caption"), state.spotlight.caption);
    }
    this.part("problem").hidden = !state.problem;
    setText(this.part("problem").firstElementChild, state.problem ?? "");
    this.part("play").hidden = this.part("next").hidden = finished;
    this.part("ending").hidden = !finished;
  }

  pause() {
    this.#setPlaying(false);
  }

  #setOpen(open) {
    this.pause();
    this.root.hidden = !open;
    this.opener.hidden = open;
    (open ? this.part("close") : this.opener).focus();
  }

  #play() {
    this.#setPlaying(true);
    this.#advance();
  }

  async #advance() {
    const failed = await post("story/next");
    this.#setPlaying(this.#playing && !failed);
    if (this.#playing) this.#timer = setTimeout(() => this.#advance(), READING_MS);
  }

  #setPlaying(playing) {
    this.#playing = playing;
    clearTimeout(this.#timer);
    setText(this.part("play").querySelector("span"), playing ? "Pause" : "Play the story");
    this.part("play").querySelector("use").setAttribute("href", playing ? "#pause" : "#play");
  }
}
