// The corrected entities as the rows of a cast file, which `--cast` reads.
// A row forces what the reader did and what is sure. All else is left to the model.

const SELDOM = 20; // mentions for each name, above which a chain's names do not carry it

/** The mentions by which a cast keeps `entity` merged into `namer`, beside the two anchors. */
function heldOf(entity, namer) {
  const [anchor, named] = [anchorOf(entity), new Set(bearing(entity.mentions, [...entity.names, ...namer.names]))];
  const knownAs = (mention) => nameKey(mention.alias ?? wordsOf(mention));
  const alike = anchor.pronoun || named.has(anchor) ? [] : entity.mentions.filter((each) => knownAs(each) === knownAs(anchor));
  if (SELDOM * (named.size + alike.length) >= entity.mentions.length || narration(entity.mentions)) return alike;
  // Such as someone who tells a long story as *I*. Within a paragraph the model is left to follow.
  const paragraphs = entity.mentions.map((each) => indexAt(model.paragraphs, each.start));
  return [...new Set([...alike, ...entity.mentions.filter((_, at) => paragraphs[at] !== paragraphs[at - 1])])];
}

function unique(wanted, taken, spelt) {
  let found = wanted;
  for (let number = 2; taken.has(found); number++) found = spelt(number);
  taken.add(found);
  return found;
}

/** The mentions that an entity's row must give by their spans, since its names do not lead to them. */
function pinsOf(entity) {
  const named = new Set(bearing(entity.mentions, entity.names));
  // A held *I* must not contradict a speaker whom the reader has chosen.
  const isOverruled = (each) => each.pronoun && speechOf(each.pieces[0])?.chosen;
  const pins = entity.mentions.filter((each) => each.moved || (each.held && !named.has(each) && !isOverruled(each)));
  // Without a name, a row that has only what was moved to it would not be this entity's.
  const own = entity.mentions.filter((each) => !each.moved);
  const isFound = named.size || !own.length || pins.some((each) => !each.moved);
  return isFound ? pins : [...pins, anchorOf({ ...entity, mentions: own })];
}

/** Each entity that needs a row, with its pins. */
function castEntities() {
  const pins = new Map(model.entities.filter((each) => each.edited || each.link).map((each) => [each, pinsOf(each)]));
  // Or the row that has one use of a name would draw the others away from their owner.
  const pinned = [...namesIn([...pins.values()].flat()).keys()];
  const isNamesake = (entity) => entity.names.some((name) => isAmong(name, pinned));
  return model.entities.filter((each) => pins.has(each) || isNamesake(each)).map((each) => [each, pins.get(each) ?? []]);
}

/** The rows, and how many corrected mentions no row can hold. */
function castRows() {
  const entities = castEntities();
  const [links, ids, spans] = [new Set(), new Set(entities.map(([entity]) => entity.link)), new Set()];
  const isFree = ({ start, end }) => start < end && !spans.has(`${start} ${end}`) && spans.add(`${start} ${end}`);
  // What the reader moved has the first right to a span that two mentions share.
  const all = entities.flatMap(([, pins]) => pins).sort((one, other) => other.moved - one.moved);
  const kept = new Set(all.filter(isFree));
  const spansOf = (parts) => parts.map(({ start, end }) => [start, end]).sort((one, other) => one[0] - other[0]);
  const unlessEmpty = (items) => (items.length ? items : undefined);

  const rows = entities.map(([entity, pins]) => {
    const stem = entity.link || nameKey(entity.name).split(" ").slice(0, 5).join("-") || entity.label;
    const id = entity.link && !links.has(stem) ? stem : unique(stem, ids, (number) => `${stem}-${number}`);
    links.add(id);
    return {
      id,
      names: isAmong(entity.name, entity.names) ? united([entity.name], entity.names) : entity.names,
      gender: entity.gender ?? undefined,
      doubtful: unlessEmpty(entity.doubtful),
      mentions: unlessEmpty(spansOf(pins.filter((each) => kept.has(each)))),
      speaks: unlessEmpty(spansOf(model.speeches.filter((each) => current(each.chosen) === entity))),
    };
  });
  return { rows: rows.filter((row) => row.names.length || row.mentions), lost: all.length - kept.size };
}
