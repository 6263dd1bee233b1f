// Finding entities by what the reader types, in the list and in the dialogs.

const searchable = (words) => (nameKey(words) || folded(words)).normalize("NFD").replace(/[\u0300-\u036f]/g, "");

const searched = new Map(); // most of a novel's mentions are a few pronouns
const asSearched = (words) => searched.get(words) ?? searched.set(words, searchable(words)).get(words);

/** The entities that match, the best first, each with the `mention` that does if its own fields do not. */
function search(query) {
  const sought = searchable(query);
  if (!sought) return model.entities.filter(isShown).map((entity) => ({ entity }));
  const is = (words) => asSearched(words) === sought;
  const hasWord = (words) => ` ${asSearched(words)} `.includes(` ${sought} `);
  const has = (words) => asSearched(words).includes(sought);
  const isCalled = (mention) => mention.alias && is(mention.alias);
  const says = (mention) => has(wordsOf(mention));
  // A stray single *Sissy* comes after the Sissy Jupe who is often called that.
  const byFields = [
    (entity) => entity.label === sought,
    (entity) => !isSingle(entity) && is(entity.name),
    (entity) => entity.names.some(is) && !isSingle(entity),
    (entity) => hasWord(entity.name) && !isSingle(entity) && entity.mentions.some(isCalled),
    (entity) => is(entity.name),
    (entity) => !isSingle(entity) && [entity.name, ...entity.names].some(has),
    (entity) => has(entity.name) || has(factsOf(entity)),
  ];
  const found = model.entities.map((entity) => {
    const rank = byFields.findIndex((matches) => matches(entity));
    if (rank >= 0) return { entity, rank };
    const called = entity.mentions.find(isCalled);
    const mention = called ?? entity.mentions.find(says);
    return mention && { entity, mention, rank: byFields.length + !called };
  });
  return found.filter(Boolean).sort((one, other) => one.rank - other.rank);
}
