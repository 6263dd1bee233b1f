// The corrected entities as the rows of a cast file, which `--cast` reads.

// A name in a row claims every mention of it, so an alias that others share is left to spans.
const CLEAR_SHARE = 0.9;

/** For each name in the text, how many mentions of it each entity has, the most first. */
function bearersOfNames() {
  const bearers = new Map();
  for (const { alias, entity } of model.mentions) {
    if (!alias || (isSingle(entity) && !entity.link)) continue;
    const name = folded(alias);
    if (!bearers.has(name)) bearers.set(name, []);
    bearers.get(name).push(entity);
  }
  return new Map([...bearers].map(([name, entities]) => [name, tally(entities)]));
}

/** The one entity that has each name, and whether that settles all mentions of the name. */
function ownersOfNames() {
  const owners = new Map();
  for (const [name, counts] of bearersOfNames()) {
    const [[entity, most], second] = counts;
    const clear = most >= CLEAR_SHARE * [...counts.values()].reduce((sum, each) => sum + each);
    if (clear || (folded(entity.name) === name && most > second[1])) owners.set(name, { entity, clear });
  }
  for (const entity of model.entities.filter((each) => each.renamed)) {
    const name = folded(entity.name);
    if (owners.get(name)?.entity !== entity) owners.set(name, { entity, clear: false });
  }
  return owners;
}

function unique(wanted, taken, spelt) {
  let found = wanted;
  for (let number = 2; taken.has(found); number++) found = spelt(number);
  taken.add(found);
  return found;
}

function genderOf({ mentions }) {
  const [[gender, most] = [], second] = tally(mentions.map((each) => each.gender));
  return gender === "neuter" || most === second?.[1] ? undefined : gender;
}

const castEntities = () => model.entities.filter((entity) => entity.edited || entity.link);

/** The rows, and how many corrected mentions no row can hold. */
function castRows() {
  const [entities, owners] = [castEntities(), ownersOfNames()];
  const ownerOf = (name) => owners.get(folded(name));
  const inCast = new Set(entities);
  const isSettled = ({ alias }) => ownerOf(alias)?.clear && inCast.has(ownerOf(alias).entity);
  const hadName = new Set(model.mentions.filter((each) => each.alias).map((each) => each.given));
  const spans = new Map(entities.map((entity) => [entity, []]));
  const holders = new Map();
  const hold = (mention) => {
    const span = `${mention.start} ${mention.end}`;
    if (mention.start < mention.end && !holders.has(span)) {
      holders.set(span, mention.entity);
      spans.get(mention.entity).push([mention.start, mention.end]);
    }
    return holders.get(span) === mention.entity;
  };
  const lost = model.mentions.filter((each) => each.pinned && !hold(each)).length;
  // Pronouns and descriptions follow from the names, unless their chain had none.
  for (const mention of entities.flatMap((entity) => entity.mentions)) {
    if (mention.alias ? !isSettled(mention) : !hadName.has(mention.given)) hold(mention);
  }

  const [links, ids] = [new Set(), new Set(entities.map((entity) => entity.link))];
  const rows = entities.map((entity) => {
    const owns = (name) => ownerOf(name)?.entity === entity;
    // With its number, *she* or another's name matches nothing in the text.
    const shown = owns(entity.name) ? entity.name : `${entity.name} (${entity.label})`;
    const names = new Map([[folded(shown), shown]]);
    for (const alias of tally(entity.mentions.map((each) => each.alias)).keys()) {
      if (owns(alias) && !names.has(folded(alias))) names.set(folded(alias), alias);
    }
    const stem = entity.link || folded(shown).match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-") || entity.label;
    const id = entity.link && !links.has(stem) ? stem : unique(stem, ids, (number) => `${stem}-${number}`);
    links.add(id);
    const mentions = spans.get(entity).sort((one, other) => one[0] - other[0]);
    return { id, names: [...names.values()], gender: genderOf(entity), mentions: mentions.length ? mentions : undefined };
  });
  return { rows, lost };
}
