import { fromTemplate } from "./dom.js";

const HUES = [185, 255, 95, 305, 220, 55, 10];
const hueById = new Map();

// A person keeps the colour of their private chat when they speak in a group.
export function tint(target, chatOrPersonId) {
  if (!hueById.has(chatOrPersonId)) hueById.set(chatOrPersonId, HUES[hueById.size % HUES.length]);
  target.classList.add("tinted");
  target.style.setProperty("--hue", hueById.get(chatOrPersonId));
}

export function showIdentity(target, pane) {
  tint(target, pane.chatId);
  target.querySelector(".title").textContent = pane.title;
  target.querySelector(".subtitle").textContent = pane.subtitle;
  target.querySelector(".avatar").append(pane.isGroup ? fromTemplate("group-icon") : initials(pane.people[0].name));
}

function initials(name) {
  const words = name.replace(/^Dr\.? /, "").match(/\p{L}[\p{L}'’-]*/gu) ?? [];
  return words.slice(0, 2).map(([first]) => first).join("");
}
