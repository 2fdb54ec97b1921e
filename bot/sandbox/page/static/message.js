import { drawAttachment } from "./attachments.js";
import { element, fillQuotation, fromTemplate } from "./dom.js";
import { formatted, webLink } from "./formatting.js";
import { tint } from "./identity.js";

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export function drawMessage(message, { act, replyTo, edit }) {
  const article = fromTemplate("message");
  const part = (selector) => article.querySelector(selector);
  article.dataset.message = message.key;
  article.dataset.from = message.fromBot ? "bot" : "person";
  if (!message.fromBot) tint(article, message.senderId);

  part(".sender").textContent = message.sender;
  if (message.replyTo) fillQuotation(part(".quotation"), message.replyTo.sender, message.replyTo.summary);
  else part(".quotation").remove();
  if (message.attachment) part(".text").before(drawAttachment(message.attachment));
  part(".text").append(...formatted(message, act));
  part("time").textContent = `${message.edited ? "edited " : ""}${clock.format(message.date * 1000)}`;
  part(".reply").setAttribute("aria-label", `Reply to ${message.sender}`);
  part(".reply").onclick = () => replyTo(message);
  if (message.fromBot) part(".edit").remove();
  else part(".edit").onclick = () => edit(message);
  part(".keyboard").append(...drawRows(message, act));
  return article;
}

function drawRows(message, act) {
  const buttons = message.keyboard.flat();

  function drawButton(button) {
    const press = { action: "press", message: message.key, position: buttons.indexOf(button), label: button.label };
    const key = button.webLink ? webLink(button.webLink) : element("button", { onclick: () => act(press) });
    return Object.assign(key, { className: "key", textContent: button.label });
  }

  return message.keyboard.map((row) => element("div", { className: "row" }, ...row.map(drawButton)));
}
