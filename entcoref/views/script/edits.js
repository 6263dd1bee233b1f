// The reader's corrections: a list that the browser keeps, and that is played over the given chains.
// An edit names mentions by their spans, so it still means the same when the text is resolved again.
//   { kind: "merge", of: KEY, to: KEY }    the entities of these two mentions are one
//   { kind: "move", of: KEY, to: KEY }     without `to`, the mention becomes a new entity
//   { kind: "rename", of: KEY, name }

const EDITS_VERSION = 1;
const NEW_HUES = [95, 310, 170, 15];

const storageKey = () => `entcoref edits ${EDITS_VERSION} ${model.digest} ${location.pathname}`;

function storedEdits() {
  try {
    const isEdit = (edit) => Array.isArray(edit?.of) && (edit.kind !== "rename" || typeof edit.name === "string");
    return JSON.parse(localStorage.getItem(storageKey()) ?? "[]").filter(isEdit);
  } catch {
    return model.edits;
  }
}

/** Whether the browser agreed to keep them. */
function storeEdits() {
  try {
    if (model.edits.length) localStorage.setItem(storageKey(), JSON.stringify(model.edits));
    else localStorage.removeItem(storageKey());
    return true;
  } catch {
    return false;
  }
}

function mentionsAt(start, end) {
  const [first, stop] = [0, 1].map((past) => firstPassing(model.mentions, (each) => each.start >= start + past));
  return model.mentions.slice(first, stop).filter((each) => each.end === end);
}

/** Two mentions may share a span, so a key also says which of them it is. */
const keyOf = (mention) => [mention.start, mention.end, mentionsAt(mention.start, mention.end).indexOf(mention)];
const mentionWith = (key) => (Array.isArray(key) ? mentionsAt(key[0], key[1])[key[2]] : undefined);

/** The mention by which an edit refers to an entity. */
function anchorOf({ mentions, name }) {
  const named = (each) => each.alias === name;
  return mentions.find(named) ?? mentions.find((each) => each.representative) ?? mentions[0];
}

function replay(edits) {
  for (const entity of model.given) Object.assign(entity, entity.given, { into: null, edited: false, renamed: false });
  for (const mention of model.mentions) Object.assign(mention, { entity: mention.given, pinned: false });
  model.entities = [...model.given];
  model.edits = edits;
  model.lapsed = edits.filter((edit) => !applied(edit)).length;
  model.entities = model.entities.filter((entity) => entity.mentions.length);
  model.entities.sort((one, other) => other.mentions.length - one.mentions.length);
}

function applied(edit) {
  const [mention, other] = [edit.of, edit.to].map(mentionWith);
  if (!mention || (edit.to && !other)) return false;
  const source = mention.entity;
  if (edit.kind === "rename") Object.assign(source, { name: edit.name, renamed: true });
  else transfer(edit.kind === "merge" ? source.mentions : [mention], other?.entity ?? newEntity(mention));
  for (const each of [mention, other ?? mention]) each.pinned = each.entity.edited = true;
  return (source.edited = true);
}

function newEntity(mention) {
  const number = model.entities.length - model.given.length;
  const label = String(model.given.reduce((most, each) => Math.max(most, Number(each.label) || 0), 0) + number + 1);
  const [name, hue] = [mention.alias ?? wordsOf(mention), NEW_HUES[number % NEW_HUES.length]];
  model.entities.push({ label, name, facts: "", hue, link: null, mentions: [] });
  return model.entities.at(-1);
}

function transfer(mentions, target) {
  const source = mentions[0].entity;
  if (source === target) return;
  const isNamed = (entity) => entity.renamed || entity.mentions.some((each) => each.alias);
  if (mentions.length === source.mentions.length) {
    if (isNamed(source) && !isNamed(target)) Object.assign(target, { name: source.name, renamed: source.renamed });
    if (source.link && !target.link) Object.assign(target, { link: source.link, facts: source.facts });
    source.into = target;
  }
  for (const mention of mentions) mention.entity = target;
  target.mentions = [...target.mentions, ...mentions].sort((one, other) => one.index - other.index);
  source.mentions = source.mentions.filter((each) => each.entity === source);
  const gaveName = (each) => (each.alias ?? wordsOf(each)) === source.name;
  if (!source.into && !source.renamed && mentions.some(gaveName) && !source.mentions.some(gaveName)) {
    const [commonest] = tally(source.mentions.map((each) => each.alias)).keys();
    source.name = commonest ?? wordsOf(source.mentions[0]);
  }
}
