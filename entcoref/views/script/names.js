// An entity's names. `names` are surely its own, and a cast makes rules of them; `doubtful` are not.
// Both lists are replaced and never changed in place, since a replay starts from the given ones.

const SURE_SHARE = 0.8; // of a name's uses, as in `entcoref cast`

/** The same for *Mr. Holt*, *Mr Holt* and *MR. HOLT*, as it is to `--cast`. */
const nameKey = (name) => folded(name).match(/[\p{L}\p{M}\p{N}]+/gu)?.join(" ") ?? "";
const isAmong = (name, names) => names.some((each) => nameKey(each) === nameKey(name));
const without = (names, others) => names.filter((name) => !isAmong(name, others));
const united = (names, others) => [...names, ...without(others, names)];

/** Those of the mentions that have one of these names. */
function bearing(mentions, names) {
  const keys = new Set(names.map(nameKey));
  return mentions.filter((each) => each.alias && keys.has((each.aliasKey ??= nameKey(each.alias))));
}

/** The names in these mentions, each in its commonest spelling and with its count. */
function namesIn(mentions) {
  const spellings = new Map();
  for (const name of tally(mentions.map((each) => each.alias)).keys()) {
    if (!spellings.has(nameKey(name))) spellings.set(nameKey(name), name);
  }
  return tally(mentions.map(({ alias }) => alias && spellings.get(nameKey(alias))));
}

/** Make a name doubtful, if it was sure. */
function doubt(entity, name) {
  if (!isAmong(name, entity.names)) return;
  Object.assign(entity, { names: without(entity.names, [name]), doubtful: united(entity.doubtful, [name]) });
}

/** Make a name surely this entity's, and so no other's. */
function claim(entity, name) {
  for (const other of model.entities) if (other !== entity) doubt(other, name);
  Object.assign(entity, { names: united(entity.names, [name]), doubtful: without(entity.doubtful, [name]) });
}

/** Whether giving every use of a name to this entity would take few from others. */
function mayClaim(entity, name) {
  const isTaken = model.entities.some((other) => other !== entity && other.mentions.length && isAmong(name, other.names));
  const [own, all] = [entity, model].map((each) => bearing(each.mentions, [name]).length);
  return !isTaken && own >= SURE_SHARE * all;
}

/** Of two entities that are merged, the one whose name stays, and the other. */
function namerFirst(source, target) {
  const isNamed = (entity) => entity.renamed || entity.mentions.some((each) => each.alias);
  return isNamed(source) && !isNamed(target) ? [source, target] : [target, source];
}

/** `target` is about to take all the mentions of `source`. */
function joinNames(source, target) {
  const [namer, other] = namerFirst(source, target);
  // A gender overrules the text, so it is kept only if the reader chose it, or nothing contradicts it.
  const chooser = [namer, other].find((each) => each.genderChosen);
  const agreed = other.gender && other.gender !== namer.gender ? null : namer.gender;
  const names = united(namer.names, other.names);
  const doubtful = without(united(namer.doubtful, other.doubtful), names);
  Object.assign(target, { name: namer.name, renamed: namer.renamed, names, doubtful });
  Object.assign(target, { gender: chooser ? chooser.gender : agreed, genderChosen: Boolean(chooser) });
}

/** `source` has lost these mentions to `target`, and has others left. */
function partNames(mentions, source, target) {
  for (const name of namesIn(mentions).keys()) {
    if (isAmong(name, [...source.names, ...source.doubtful])) {
      target.doubtful = without(united(target.doubtful, [name]), target.names);
    }
    doubt(source, name);
    if (!bearing(source.mentions, [name]).length) source.doubtful = without(source.doubtful, [name]);
  }
  const gaveName = (each) => nameKey(each.alias ?? wordsOf(each)) === nameKey(source.name);
  if (source.renamed || !mentions.some(gaveName) || source.mentions.some(gaveName)) return;
  const [commonest] = namesIn(source.mentions).keys();
  source.name = source.names[0] ?? commonest ?? wordsOf(anchorOf(source));
  if (!source.genderChosen) source.gender = null; // it may have come of that name's title
}
