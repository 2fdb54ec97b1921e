import { Pane } from "./pane.js";
import { watch } from "./server.js";
import { StoryBar } from "./story.js";
import { Tabs } from "./tabs.js";

const panes = new Map();
const tabs = new Tabs(document.querySelector(".tabs"));
const storyBar = new StoryBar(document.querySelector("[data-story]"), document.querySelector("[data-open-story]"));
let highlightedStep = 0;

function addPanes(states) {
  for (const state of states) {
    const pane = new Pane(state, clearHighlights);
    panes.set(state.key, pane);
    document.querySelector(".panes").append(pane.root);
    tabs.add(pane, state);
  }
  // What is there on arrival does not count as unread.
  for (const state of states) panes.get(state.key).update(state);
}

function show({ panes: states, story }) {
  if (panes.size === 0) addPanes(states);
  for (const state of states) {
    const pane = panes.get(state.key);
    tabs.countUnread(pane, pane.update(state));
  }
  storyBar.update(story);
  if (story.spotlight && story.spotlight.number !== highlightedStep) highlight(story.spotlight);
}

function highlight(spotlight) {
  highlightedStep = spotlight.number;
  tabs.select(panes.get(spotlight.pane));
  for (const pane of panes.values()) pane.highlight(pane.key === spotlight.pane ? spotlight : null);
}

// A highlight holds its pane in place, which would hide what the visitor's own action brings.
function clearHighlights() {
  for (const pane of panes.values()) pane.highlight(null);
}

watch(show, () => {
  storyBar.pause();
  document.querySelector("[data-offline]").hidden = false;
});
