// What all the other files use. They are joined into one module, in the order of page.py.
// Users' text enters the page only as text nodes and attribute values.

const $ = (id) => document.getElementById(id);
const figure = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The first index at which `passes` holds, given that it then holds to the end. */
function firstPassing(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** How often each value comes, the commonest first. */
function tally(values) {
  const counts = new Map();
  for (const value of values) if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
  return new Map([...counts].sort((one, other) => other[1] - one[1]));
}

/** A text as it is compared: without capitals, curly apostrophes or line breaks. */
const folded = (words) => words.normalize("NFC").toLowerCase().replaceAll("’", "'").replace(/\s+/g, " ").trim();

/** Give a node the colour of a group, or take its colour away. */
function tinted(node, group) {
  const hue = hueOf(group);
  if (group?.kind) node.classList.add(group.kind);
  else if (hue !== null) node.style.setProperty("--hue", hue);
  else node.removeAttribute("style");
  return node;
}

const badge = (entity) => tinted(element("span", { className: "badge" }, entity.label), entity);
const nameOf = (group) => element("b", { dir: "auto" }, group.name);
const titled = (group) => (group.kind ? [nameOf(group)] : [badge(group), " ", nameOf(group)]);
