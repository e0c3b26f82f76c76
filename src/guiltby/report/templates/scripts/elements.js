// Every string goes in as a text node or an attribute's value, so none is ever read as markup.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const range = (length) => Array.from({ length }, (_, i) => i);
const counted = (number) => number.toLocaleString("en");
const several = (number, noun) => `${counted(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (share) => (share < 0.001 ? "<0.1%" : `${(100 * share).toFixed(share < 0.0995 ? 1 : 0)}%`);
// No probability is shown as certain, or as impossible.
const chance = (value) => (value >= 0.995 ? ">0.99" : value < 0.005 ? "<0.01" : value.toFixed(2));
const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
const tag = (text) => html("span", { class: "tag" }, text);

const meter = (value) =>
  html("span", { class: "meter" },
    html("span", { class: "bar" }, html("span", { style: `width: ${100 * value}%` })), ` ${chance(value)}`);

const figure = (title, content, caption) =>
  html("figure", {}, html("h3", {}, title), content, html("figcaption", {}, caption));
