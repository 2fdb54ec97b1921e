import { asBase64, attachmentChoices } from "./attachments.js";
import { element, fillQuotation } from "./dom.js";

export class Composer {
  #replyTarget = null;
  #editTarget = null;
  #attachment = null;

  constructor(form, people, act) {
    this.people = people;
    this.input = form.querySelector("textarea");
    this.speaker = form.querySelector("select");
    this.replying = form.querySelector("[data-replying]");
    this.attached = form.querySelector("[data-attached]");
    this.menu = form.querySelector(".menu");
    this.menuButton = form.querySelector("[aria-label=Commands]");
    this.attachButton = form.querySelector("[aria-label=Attach]");

    this.speaker.append(...people.map(({ id, name }) => new Option(name, id)));
    form.querySelector(".speaker").hidden = people.length < 2;
    form.hidden = people.length === 0;
    this.replying.querySelector("button").onclick = () => this.replyTo(null, { focus: true });
    this.attached.querySelector("button").onclick = () => this.#attach(null, { focus: true });
    const choices = attachmentChoices(form.querySelector("[type=file]"));
    this.#toggleMenuWith(this.attachButton, () => choices.map((choice) => this.#attachmentItem(choice)));
    this.#toggleMenuWith(this.menuButton, () => this.#commandItems("/"));
    this.input.oninput = () =>
      this.#showMenu(/^\/\w*$/.test(this.input.value) ? this.#commandItems(this.input.value) : [], this.menuButton);
    form.onkeydown = (event) => this.#onKey(event, form);
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#send(act);
    };
    document.addEventListener("click", ({ target }) => form.contains(target) || this.#showMenu([]));
    this.replyTo(null);
  }

  get person() {
    return this.people[this.speaker.selectedIndex];
  }

  replyTo(message, { focus = false } = {}) {
    if (this.#editTarget) this.input.value = "";
    this.#editTarget = null;
    this.#replyTarget = message;
    this.attachButton.hidden = false;
    this.replying.hidden = !message;
    if (message) fillQuotation(this.replying, `Replying to ${message.sender}`, message.summary);
    this.input.placeholder = message?.placeholder ?? "Message";
    if (focus) this.input.focus();
  }

  edit(message) {
    this.#attach(null);
    this.replyTo(message, { focus: true });
    [this.#editTarget, this.#replyTarget] = [message, null];
    fillQuotation(this.replying, "Editing", message.summary);
    this.attachButton.hidden = true;
    this.input.value = message.text;
  }

  notice(arrived) {
    if (this.#editTarget) return;
    if (arrived.forcesReply) this.replyTo(arrived);
    else if (this.#replyTarget?.forcesReply && arrived.senderId === this.person?.id) this.replyTo(null);
  }

  #attach(attachment, { focus = false } = {}) {
    this.#attachment = attachment;
    this.attached.hidden = !attachment;
    if (attachment) fillQuotation(this.attached, attachment.name, "Add words, or just send it.");
    if (focus) this.input.focus();
  }

  async #send(act) {
    const [text, edited, target, attachment] = [this.input.value.trim(), this.#editTarget, this.#replyTarget, this.#attachment];
    if (!(text || attachment || edited?.attachment)) return;
    this.input.value = "";
    this.replyTo(null);
    this.#attach(null);
    this.#showMenu([]);
    if (text === edited?.text) return;
    const action = edited
      ? { action: "edit", person: edited.senderId, message: edited.key }
      : { action: "say", replyTo: target?.key, attachment };
    if ((await act({ ...action, text })) || this.input.value) return;
    if (edited) this.edit(edited);
    else this.replyTo(target);
    this.input.value = text;
  }

  #onKey(event, form) {
    if (event.key === "Escape") {
      if (this.menu.hidden) this.replyTo(null);
      this.#showMenu([]);
      this.input.focus();
    } else if (event.key === "Enter" && event.target === this.input && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      form.requestSubmit();
    }
  }

  #toggleMenuWith(button, items) {
    button.onclick = () => this.#showMenu(button.getAttribute("aria-expanded") === "true" ? [] : items(), button);
  }

  #showMenu(items, opener = null) {
    this.menu.replaceChildren(...items);
    this.menu.hidden = items.length === 0;
    for (const button of [this.menuButton, this.attachButton]) {
      button.setAttribute("aria-expanded", button === opener && !this.menu.hidden);
    }
  }

  #commandItems(prefix) {
    const matches = this.person.commands.filter(({ command }) => `/${command}`.startsWith(prefix));
    // The command is typed rather than sent, since some take text after them.
    return matches.map(({ command, description }) =>
      this.#menuItem(`/${command}`, description, () => (this.input.value = `/${command} `)),
    );
  }

  #attachmentItem({ label, kind, get }) {
    return this.#menuItem(label, "", async () => {
      const file = await get();
      if (file) this.#attach({ kind, name: file.name ?? label, content: await asBase64(file) });
    });
  }

  #menuItem(title, description, choose) {
    const onclick = () => {
      choose();
      this.#showMenu([]);
      this.input.focus();
    };
    return element("button", { type: "button", onclick }, element("b", {}, title), " ", description);
  }
}
