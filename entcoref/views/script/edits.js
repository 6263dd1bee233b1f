// The reader's corrections: a list that the browser keeps, and that is played over the given chains.
// An edit names mentions by their spans, so it still means the same when the text is resolved again,
// and changes nothing where a cast has already carried it out. An entity is named by one of its
// mentions, its anchor.
//   { kind: "merge", of: KEY, to: KEY, names, held: [KEY] }    two entities are one; the rest shows that in a cast
//   { kind: "move", of: KEY, from: KEY, to: KEY }       without `to`, the mention becomes a new entity
//   { kind: "split", of: KEY, from: KEY, to: KEY, names }    likewise, all mentions with these names
//   { kind: "rename", of: KEY, name }
//   { kind: "describe", of: KEY, sure: [NAME], unsure: [NAME], gender }    `gender` only if it changed
//   { kind: "speaker", of: [START, END], to: KEY }      `of` is a quotation
// Each also has `view`, which is what was followed before it.

const EDITS_VERSION = 1;
const NARRATES = 3; // times that a narrator says *I*, as in `entcoref cast`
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

/** The mentions that start at `low` or later, and before `high`. */
const mentionsFrom = (low, high) => model.mentions.slice(...[low, high].map((at) => firstPassing(model.mentions, (each) => each.start >= at)));
const mentionsAt = (start, end) => mentionsFrom(start, start + 1).filter((each) => each.end === end);

/** Two mentions may share a span, so a key also says which of them it is. Last comes its name, if any. */
const keyOf = (mention) => [mention.start, mention.end, mentionsAt(mention.start, mention.end).indexOf(mention), mention.alias];

/** Under a cast that has the name, the mention *poor Tom* comes back as *Tom*. */
function mentionWith(key) {
  if (!Array.isArray(key)) return undefined;
  const [start, end, which, alias] = key;
  return mentionsAt(start, end)[which] ?? bearing(mentionsFrom(start, end), alias ? [alias] : [])[0];
}

const speechWith = (span) => span && model.speeches.find((each) => each.start === span[0]);
const anchorKey = (entity) => entity && keyOf(anchorOf(entity));

/** The first *I* outside speech, if these are a narrator's mentions. */
function narration(mentions) {
  const found = mentions.filter((each) => each.pronoun && wordsOf(each) === "I" && !speechOf(each.pieces[0]));
  return found.length >= NARRATES && found[0];
}

/** The mention that is likeliest to stay with an entity when the text is resolved again. */
function anchorOf({ mentions, name, names }) {
  const [commonest] = namesIn(mentions).keys();
  const named = [names, [name], [commonest ?? ""]].map((each) => bearing(mentions, each)).find((each) => each.length);
  if (named) return named.find((each) => wordsOf(each) === each.alias) ?? named[0];
  if (narration(mentions)) return narration(mentions);
  const descriptions = mentions.filter((each) => !each.pronoun);
  const described = descriptions.find((each) => each.representative) ?? descriptions[0];
  // Who says *I* in a quotation is only a guess.
  return described ?? mentions.find((each) => each.start < each.end && !speechOf(each.pieces[0])) ?? mentions[0];
}

function replay(edits) {
  const untouched = { into: null, edited: false, renamed: false, genderChosen: false };
  for (const entity of model.given) Object.assign(entity, entity.given, untouched);
  for (const mention of model.mentions) Object.assign(mention, { entity: mention.given, moved: false, held: false });
  for (const speech of model.speeches) speech.chosen = null;
  model.entities = [...model.given];
  model.edits = edits;
  model.lapsed = edits.filter((edit) => !applied(edit)).length;
  model.entities = model.entities.filter((entity) => entity.mentions.length);
  model.entities.sort((one, other) => other.mentions.length - one.mentions.length);
}

function applied(edit) {
  const subject = edit.kind === "speaker" ? speechWith(edit.of) : mentionWith(edit.of);
  const [from, to] = [edit.from, edit.to].map(mentionWith);
  if (!subject || (edit.to && !to) || !Object.hasOwn(PLAYERS, edit.kind)) return false;
  const source = (from ?? subject).entity;
  PLAYERS[edit.kind](edit, subject, source, to);
  for (const entity of [source, subject.entity, to?.entity]) if (entity) entity.edited = true;
  return true;
}

/** Where a mention that leaves `source` goes. It may have left already. */
const destination = (mention, source, to) => to?.entity ?? (mention.entity === source ? newEntity(mention) : mention.entity);

const PLAYERS = {
  merge({ names = [], held = [] }, mention, source, to) {
    transfer(source.mentions, to.entity);
    // In one chain, a pet name and a full name look unrelated, and one would be doubtful again.
    for (const name of names) claim(to.entity, name);
    for (const each of [mention, to, ...held.map(mentionWith)]) if (each?.entity === to.entity) each.held = true;
  },
  move(_, mention, source, to) {
    transfer([mention], destination(mention, source, to));
    if (mention.alias && source !== mention.entity) doubt(source, mention.alias);
    mention.moved = true;
  },
  split({ names }, mention, source, to) {
    const target = destination(mention, source, to);
    const leaving = bearing(source.mentions, names);
    transfer(leaving, target);
    for (const each of leaving) each.held = each.moved = false;
    for (const name of names) {
      if (mayClaim(target, name)) claim(target, name);
      else for (const each of bearing(leaving.length ? leaving : target.mentions, [name])) each.held = true;
    }
  },
  rename({ name }, _, entity) {
    // A name that the reader typed before, and that is not in the text, was only a label.
    if (entity.renamed && !bearing(entity.mentions, [entity.name]).length) entity.names = without(entity.names, [entity.name]);
    claim(Object.assign(entity, { name, renamed: true }), name);
  },
  describe({ sure, unsure, gender }, _, entity) {
    for (const name of unsure) doubt(entity, name);
    for (const name of sure) claim(entity, name);
    if (gender !== undefined) Object.assign(entity, { gender, genderChosen: true });
  },
  speaker(_, speech, __, to) {
    speech.chosen = to.entity;
  },
};

function newEntity(mention) {
  const number = model.entities.length - model.given.length;
  const label = String(model.given.reduce((most, each) => Math.max(most, Number(each.label) || 0), 0) + number + 1);
  const [name, hue] = [mention.alias ?? wordsOf(mention), NEW_HUES[number % NEW_HUES.length]];
  model.entities.push({ label, name, facts: "", hue, link: null, names: [], doubtful: [], gender: null, mentions: [] });
  return model.entities.at(-1);
}

function transfer(mentions, target) {
  const source = mentions[0]?.entity;
  if (!source || source === target) return;
  if (mentions.length === source.mentions.length) {
    joinNames(source, target);
    if (source.link && !target.link) Object.assign(target, { link: source.link, facts: source.facts });
    source.into = target;
  }
  for (const mention of mentions) mention.entity = target;
  target.mentions = [...target.mentions, ...mentions].sort((one, other) => one.index - other.index);
  source.mentions = source.mentions.filter((each) => each.entity === source);
  if (!source.into) partNames(mentions, source, target);
}

/**
 * The edits so far, with `staying` as the anchor in place of any of `leaving`. Otherwise, once the
 * text is resolved again, what was done to a father by way of his son's name would be done to the son.
 */
function reanchored(leaving, staying) {
  const parted = model.edits.filter((edit) => edit.kind === "move" || edit.kind === "split");
  const hasLeftBefore = (each) => parted.some((edit) => mentionWith(edit.of) === each || bearing([each], edit.names ?? []).length);
  const isLeaving = (each) => leaving.includes(each) && each.given === staying.given && ![each, staying].some(hasLeftBefore);
  return model.edits.map((edit) => {
    const anchors = ["from", "to", ...(["merge", "rename", "describe"].includes(edit.kind) ? ["of"] : [])];
    const stale = anchors.filter((field) => isLeaving(mentionWith(edit[field])));
    return { ...edit, ...Object.fromEntries(stale.map((field) => [field, keyOf(staying)])) };
  });
}
