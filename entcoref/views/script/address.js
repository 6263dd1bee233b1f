// Which document is shown, and the address, which holds it with what is followed and the place:
// #document=emma&entity=3&entity=12&mention=5210-5214&at=4980

const PAUSE = 200; // milliseconds: browsers limit how often an address may change

const articles = [...text.querySelectorAll("article")];
const models = new Map();
const namesakes = new Map();
const documentKeys = articles.map(({ dataset: { id } }) => {
  namesakes.set(id, (namesakes.get(id) ?? 0) + 1);
  return namesakes.get(id) > 1 ? `${id} (${namesakes.get(id)})` : id;
});
let placeTimer = null;

function summarise() {
  const chains = model.entities.filter((entity) => entity.mentions.length > 1).length;
  const right = model.mentions.filter((mention) => !mention.mistake).length;
  const facts = model.match
    ? [`${model.match} match`, `${figure(right)} right`]
    : [counted(chains, "chain"), counted(model.mentions.length, "mention")];
  if (model.edits.length) facts.push(counted(model.edits.length, "edit"));
  if (model.lapsed) facts.push(`${figure(model.lapsed)} not applied: no such mention now`);
  $("summary").textContent = facts.join(" · ");
  $("singles-label").hidden = !model.entities.some(isSingle);
}

function show(index) {
  const article = articles[index];
  $("documents").selectedIndex = index;
  if (model?.article === article) return;
  if (model) {
    moveTo(null);
    follow([]);
    model.article.classList.remove("current");
  }
  article.classList.add("current");
  if (!models.has(article)) models.set(article, read(article));
  model = models.get(article);
  document.title = $("title").textContent = article.dataset.id;
  $("filter").value = "";
  text.scrollTop = 0;
  if (!model.match) return setEdits(storedEdits());
  summarise();
  fillList();
  follow([]);
}

function address() {
  const fields = new URLSearchParams({ document: documentKeys[articles.indexOf(model.article)] });
  for (const group of followed) fields.append("entity", group.label);
  if (here) fields.set("mention", keyOf(here).slice(0, keyOf(here)[2] ? 3 : 2).join("-"));
  fields.set("at", sight()[0]);
  return `#${fields}`;
}

function writeAddress(method) {
  clearTimeout(placeTimer);
  try {
    if (address() !== location.hash) history[method](null, "", address());
  } catch {
    // A sandboxed frame has no address of its own to change.
  }
}

/** Keep the address up to date, without a step for Back. */
function notePlace() {
  clearTimeout(placeTimer);
  placeTimer = setTimeout(writeAddress, PAUSE, "replaceState");
}

/** Do something that Back undoes. */
function navigate(action) {
  writeAddress("replaceState");
  action();
  writeAddress("pushState");
}

function obeyAddress() {
  clearTimeout(placeTimer);
  const fields = new URLSearchParams(location.hash.slice(1));
  show(Math.max(0, documentKeys.indexOf(fields.get("document"))));
  const groups = [...model.entities, ...model.given, ...(model.match ? model.mistakes : [])];
  const wanted = fields.getAll("entity").map((label) => current(groups.find((each) => each.label === label)));
  follow(wanted.filter((group) => group?.mentions.length).slice(0, model.match ? 1 : 2));
  const [start, end, which = 0] = (fields.get("mention") ?? "").split("-").map(Number);
  const [mention, at] = [mentionWith([start, end, which]), Number(fields.get("at")) || 0];
  moveTo(mention, { focus: false, scroll: !fields.has("at") });
  if (fields.has("at") || !mention) scrollToOffset(Math.max(0, Math.min(at, model.length)));
}
