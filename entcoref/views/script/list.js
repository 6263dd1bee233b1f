// The list of entities.

const ROWS_AT_ONCE = 100;

let unlisted = []; // what was found and is not yet in the list
const buttons = new Map(); // of the groups that have one

function entityButton({ entity, mention }, onclick) {
  const facts = mention ? `“${wordsOf(mention)}”` : factsOf(entity);
  const name = element("span", { className: "name" }, nameOf(entity), element("small", { dir: "auto" }, facts));
  const count = element("span", { className: "count" }, `×${figure(entity.mentions.length)}`);
  const properties = { type: "button", className: "entity", title: `${entity.name}\n${facts}`, onclick };
  return tinted(element("button", properties, badge(entity), name, count, lane(entity)), entity);
}

function toggle(group, mention = group.mentions[0]) {
  navigate(() => {
    follow(followed.length === 1 && followed[0] === group ? [] : [group]);
    if (followed.length) moveTo(mention, { focus: false });
  });
}

function entityItem(found) {
  const { entity, mention } = found;
  const button = entityButton(found, ({ shiftKey }) => (shiftKey ? followToo(entity) : toggle(entity, mention)));
  const title = `Follow ${entity.name} too, to see where they meet`;
  const also = element("button", { className: "also", title, ariaLabel: title, onclick: () => followToo(entity) });
  button.tabIndex = also.tabIndex = -1;
  buttons.set(entity, button);
  return element("li", {}, button, also);
}

/** An entity's names, with a question mark after those that are doubtful. */
function namesLine({ names, doubtful }) {
  const all = [...names, ...doubtful.map((name) => `${name}?`)];
  return all.length ? [element("span", { className: "names", dir: "auto" }, all.join(", "))] : [];
}

function mistakeButton(group) {
  const properties = { onclick: () => toggle(group), disabled: !group.mentions.length };
  buttons.set(group, tinted(element("button", properties, `${figure(group.mentions.length)} ${group.name}`), group));
  return buttons.get(group);
}

function fillList() {
  const query = $("filter").value.trim();
  unlisted = search(query);
  buttons.clear();
  $("mistakes").replaceChildren(...(model.match ? model.mistakes.map(mistakeButton) : []));
  $("nothing").textContent = unlisted.length ? "" : query ? `No match for “${query}”.` : "No chains.";
  $("entities").replaceChildren();
  extendList()?.setAttribute("tabindex", 0);
}

/** List some more entities, and return the button of the first of them. */
function extendList() {
  const added = unlisted.splice(0, ROWS_AT_ONCE).map(entityItem);
  $("entities").append(...added);
  $("more").hidden = !unlisted.length;
  $("more").textContent = `${figure(unlisted.length)} more`;
  markList();
  return added[0]?.firstChild;
}

function markList() {
  $("entities").classList.toggle("pairing", canPair());
  for (const [group, button] of buttons) {
    button.setAttribute("aria-pressed", followed.includes(group));
    button.querySelector(".names")?.remove();
    if (!model.match && followed.includes(group)) button.lastChild.before(...namesLine(group));
    for (const node of [button, ...button.querySelectorAll(".badge, svg")]) tinted(node, group);
  }
}

function stepInList(direction) {
  const item = document.activeElement.closest("#entities li");
  const sibling = direction > 0 ? item?.nextElementSibling : item?.previousElementSibling;
  if (!item) $("entities").querySelector("button")?.focus();
  else (sibling?.firstChild ?? (direction > 0 ? extendList() : $("filter")))?.focus();
}
