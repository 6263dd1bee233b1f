// The text and its marks are already in the page. This adds the list, the strip and the moving
// about. Users' text enters the page only as text nodes.

const ROWS_AT_ONCE = 100;
const LANES = 5;
const STRIP_STEPS = 500;
const MISTAKES = { missed: "missed", extra: "extra", linked: "wrongly linked", split: "split" };

const $ = (id) => document.getElementById(id);
const text = $("text");
const articles = [...text.querySelectorAll("article")];
const models = new Map();

// A group is mentions that can be followed: those of one entity, or of one kind of error.
let model = null; // of the document in view
let followed = null; // a group
let here = null; // the mention that was last clicked or moved to
let unlisted = []; // groups that pass the filter and are not yet in the list

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const figure = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
const mentionOf = (node) => model.mentions[node.closest("mark")?.dataset.m];
const isShown = (group) => group.mentions.length > 1 || model.match || $("singles").checked;

function read(article) {
  const { length, match, rows, marks } = JSON.parse(article.querySelector("script").textContent);
  const entities = rows.map(([label, name, facts, hue]) => ({ label, name, facts, hue, mentions: [] }));
  const mistakes = {};
  for (const [kind, name] of Object.entries(MISTAKES)) mistakes[kind] = { kind, name, mentions: [] };
  const mentions = marks.map(([start, row, facts, mistake], index) => {
    const mention = { index, at: start / (length || 1), entity: entities[row], facts, mistake, pieces: [] };
    mention.entity.mentions.push(mention);
    mistakes[mistake]?.mentions.push(mention);
    return mention;
  });
  for (const piece of article.querySelectorAll("mark")) {
    mentions[piece.getAttribute("data-m")].pieces.push(piece);
  }
  // Where each paragraph begins and ends, as a fraction of the text.
  const paragraphs = [...article.querySelectorAll("p")];
  const edges = [0];
  for (const each of paragraphs) edges.push(edges.at(-1) + each.textContent.length);
  const bounds = edges.map((edge) => edge / (edges.at(-1) || 1));
  return { article, match, entities, mentions, mistakes: Object.values(mistakes), paragraphs, bounds };
}

function show(article) {
  if (model) follow(null);
  moveTo(null);
  model?.article.classList.remove("current");
  article.classList.add("current");
  if (!models.has(article)) models.set(article, read(article));
  model = models.get(article);
  const chains = model.entities.filter((entity) => entity.mentions.length > 1).length;
  const right = model.mentions.filter((mention) => !mention.mistake).length;
  document.title = $("title").textContent = article.dataset.id;
  $("summary").textContent = model.match
    ? `${model.match} match · ${figure(right)} right`
    : `${counted(chains, "chain")} · ${counted(model.mentions.length, "mention")}`;
  $("singles-label").hidden = model.match || chains === model.entities.length;
  $("mistakes").replaceChildren(...(model.match ? model.mistakes.map(mistakeButton) : []));
  $("filter").value = "";
  text.scrollTop = 0;
  fillList();
  follow(null);
  drawSight();
}

// ---- The list and the strip

function tinted(node, group) {
  if (group.kind) node.classList.add(group.kind);
  else if (!model.match && group.mentions.length > 1) node.style.setProperty("--hue", group.hue);
  return node;
}

const badge = (entity) => tinted(element("span", { className: "badge" }, entity.label), entity);

function lane(group) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  const steps = new Set(group.mentions.map((mention) => Math.round(mention.at * STRIP_STEPS)));
  svg.setAttribute("viewBox", `-2 0 ${STRIP_STEPS + 4} 1`);
  svg.setAttribute("preserveAspectRatio", "none");
  path.setAttribute("d", [...steps].map((step) => `M${step} 0v1`).join(""));
  svg.append(path);
  return tinted(svg, group);
}

function followButton(group, ...children) {
  const onclick = () => {
    follow(group === followed ? null : group);
    if (followed) moveTo(group.mentions[0], { focus: false });
  };
  group.button = element("button", { onclick, ariaPressed: String(group === followed) }, ...children);
  return tinted(group.button, group);
}

function mistakeButton(group) {
  const button = followButton(group, `${figure(group.mentions.length)} ${group.name}`);
  return Object.assign(button, { disabled: !group.mentions.length });
}

function entityItem(entity) {
  const name = element("span", { className: "name" }, element("b", { dir: "auto" }, entity.name));
  name.append(element("small", {}, entity.facts));
  const count = element("span", { className: "count" }, `×${figure(entity.mentions.length)}`);
  const button = followButton(entity, badge(entity), name, count, lane(entity));
  return element("li", {}, Object.assign(button, { tabIndex: -1, title: `${entity.name}\n${entity.facts}` }));
}

function fillList() {
  const sought = $("filter").value.trim().toLowerCase();
  const passes = ({ label, name, facts }) =>
    label.toLowerCase() === sought || `${name}\n${facts}`.toLowerCase().includes(sought);
  unlisted = model.entities.filter(sought ? passes : isShown);
  $("entities").replaceChildren();
  extendList()?.setAttribute("tabindex", 0);
}

/** List some more entities, and return the button of the first of them. */
function extendList() {
  const added = unlisted.splice(0, ROWS_AT_ONCE);
  $("entities").append(...added.map(entityItem));
  $("more").hidden = !unlisted.length;
  $("more").textContent = `${figure(unlisted.length)} more`;
  return added[0]?.button;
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

/** How far through the text, from 0 to 1, the line at this height of the window is. */
function fractionAt(y) {
  const index = firstPassing(model.paragraphs, (each) => each.getBoundingClientRect().bottom > y);
  if (index === model.paragraphs.length) return 1;
  const { top, height } = model.paragraphs[index].getBoundingClientRect();
  const [start, end] = model.bounds.slice(index, index + 2);
  return start + (end - start) * Math.max(0, (y - top) / (height || 1));
}

function drawSight() {
  const { top, bottom } = text.getBoundingClientRect();
  const [start, end] = [top, bottom].map(fractionAt);
  Object.assign($("sight").style, { left: `${100 * start}%`, width: `${100 * (end - start)}%` });
}

function jump(fraction) {
  if (followed) {
    const distance = (mention) => Math.abs(mention.at - fraction);
    return moveTo(followed.mentions.reduce((best, each) => (distance(each) < distance(best) ? each : best)));
  }
  const index = firstPassing(model.bounds, (bound) => bound >= fraction);
  model.paragraphs[Math.max(0, index - 1)].scrollIntoView();
}

// ---- Following a chain

function follow(group) {
  for (const [each, on] of [[followed, false], [group, true]]) {
    each?.button?.setAttribute("aria-pressed", on);
    each?.mentions.forEach(({ pieces }) => pieces.forEach((piece) => piece.classList.toggle("on", on)));
  }
  followed = group;
  if (group && !isShown(group)) $("singles").click();
  if (group?.button?.isConnected) group.button.scrollIntoView({ block: "nearest" });
  text.classList.toggle("following", Boolean(group));
  $("steps").hidden = !group;
  const overview = model.match ? model.mistakes : model.entities.slice(0, LANES).filter(isShown);
  $("lanes").replaceChildren(...(group ? [group] : overview).map(lane));
  report();
}

function report() {
  if (!followed) {
    return $("status").replaceChildren("Click a mention to follow its chain, or move with ← → and press Enter.");
  }
  const [place, size] = [followed.mentions.indexOf(here) + 1, followed.mentions.length];
  const where = place ? `${figure(place)} of ${figure(size)}` : counted(size, "mention");
  const name = element("b", { dir: "auto" }, followed.name);
  $("status").replaceChildren(followed.kind ? "" : badge(followed), " ", name, ` · ${where}`);
}

function moveTo(mention, { focus = true } = {}) {
  const left = here;
  here = mention;
  left?.pieces.forEach((piece) => piece.classList.remove("here"));
  left?.pieces[0].removeAttribute("aria-describedby");
  if (!mention) return tell(null);
  const [first] = mention.pieces;
  mention.pieces.forEach((piece) => piece.classList.add("here"));
  // The text is one stop for the Tab key, however many mentions it has.
  first.tabIndex = -1;
  first.setAttribute("aria-describedby", "tip");
  const [box, frame] = [first, text].map((each) => each.getBoundingClientRect());
  if (box.top < frame.top || box.bottom > frame.bottom) first.scrollIntoView({ block: "center" });
  if (focus) first.focus({ preventScroll: true });
  tell(focus ? first : null);
  report();
}

/** Go on by `direction` among these mentions: from the current one, or else from what is in sight. */
function step(mentions, direction) {
  if (!mentions.length) return;
  const top = fractionAt(text.getBoundingClientRect().top);
  const after = (each) => (here ? each.index >= here.index + (direction > 0) : each.at >= top);
  moveTo(mentions.at((firstPassing(mentions, after) - (direction < 0)) % mentions.length));
}

function stepInChain(direction) {
  if (!followed && here) follow(here.entity);
  if (followed) step(followed.mentions, direction);
}

function stepInText(direction) {
  step(model.mentions.filter((mention) => isShown(mention.entity)), direction);
}

function choose(mention) {
  follow(mention && !(mention === here && mention.entity === followed) ? mention.entity : null);
  moveTo(mention);
}

/** Describe the mention that this piece belongs to, beside it. */
function tell(piece) {
  const tip = $("tip");
  const [box, frame] = [piece?.getClientRects()[0], text.getBoundingClientRect()];
  tip.hidden = !box || box.bottom < frame.top || box.top > frame.bottom;
  if (tip.hidden) return;
  const { entity, facts } = mentionOf(piece);
  const details = element("div", {}, [facts, entity.facts].filter(Boolean).join("\n"));
  tip.replaceChildren(badge(entity), " ", element("b", { dir: "auto" }, entity.name), details);
  tip.style.left = "0"; // so that it is measured at its full width
  const above = box.top - tip.offsetHeight - 8;
  tip.style.top = `${above > frame.top ? above : box.bottom + 8}px`;
  tip.style.left = `${Math.max(4, Math.min(box.left, innerWidth - tip.offsetWidth - 4))}px`;
}

// ---- The mouse and the keyboard

const pieceAt = (node) => node.closest($("singles").checked ? "mark" : "mark:not(.single)");
const focusedPiece = () => (document.activeElement === here?.pieces[0] ? here.pieces[0] : null);

function stepInList(direction) {
  const item = document.activeElement.closest("#entities li");
  const sibling = direction > 0 ? item?.nextElementSibling : item?.previousElementSibling;
  if (!item) $("entities").querySelector("button")?.focus();
  else (sibling?.firstChild ?? (direction > 0 ? extendList() : $("filter")))?.focus();
}

function actionFor({ key, target }) {
  if (target === $("documents")) return null;
  if (target === $("filter")) return key === "ArrowDown" || key === "Enter" ? () => stepInList(1) : null;
  const inList = $("entities").contains(target);
  return {
    ArrowRight: () => stepInText(1),
    ArrowLeft: () => stepInText(-1),
    ArrowDown: inList && (() => stepInList(1)),
    ArrowUp: inList && (() => stepInList(-1)),
    Enter: focusedPiece() && (() => choose(here)),
    n: () => stepInChain(1),
    p: () => stepInChain(-1),
    Escape: () => choose(null),
    "/": () => $("filter").select(),
  }[key];
}

function listen() {
  addEventListener("keydown", (event) => {
    const modified = event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key !== "/");
    const action = !modified && actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  addEventListener("resize", drawSight);
  text.onclick = ({ target }) => {
    const piece = pieceAt(target);
    if (getSelection().isCollapsed) choose(piece && mentionOf(piece));
  };
  text.onmousemove = ({ target }) => tell(pieceAt(target));
  text.onmouseleave = () => tell(focusedPiece());
  text.addEventListener("focusout", () => tell(null));
  text.onscroll = () => {
    drawSight();
    tell(focusedPiece());
  };
  $("strip").onclick = ({ clientX }) => {
    const { left, width } = $("strip").getBoundingClientRect();
    jump(Math.min(1, (clientX - left) / width));
  };
  $("singles").onchange = () => {
    text.classList.toggle("singles", $("singles").checked);
    if (followed && !isShown(followed)) choose(null);
    if (!$("filter").value) fillList();
  };
  $("documents").onchange = () => show(articles[$("documents").selectedIndex]);
  $("filter").oninput = fillList;
  $("more").onclick = () => extendList().focus();
  $("previous").onclick = () => stepInChain(-1);
  $("next").onclick = () => stepInChain(1);
  $("clear").onclick = () => choose(null);
}

if (articles.length) {
  for (const article of articles) $("documents").append(new Option(article.dataset.id));
  $("title").hidden = articles.length > 1;
  $("documents").hidden = articles.length === 1;
  show(articles[0]);
  listen();
}
