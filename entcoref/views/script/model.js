// A document as the script sees it, read from what article.py wrote.
// Offsets count code points, as in Python, and are never used to index a JavaScript string.
// A group is mentions that can be followed: those of one entity, or of one kind of error.

const MISTAKES = { missed: "missed", extra: "extra", linked: "wrongly linked", split: "split" };

let model = null; // of the document in view

function read(article) {
  const data = JSON.parse(article.querySelector("script").textContent);
  const entities = data.rows.map(([label, name, facts, hue, link = null, names = [], doubtful = [], gender = null]) => {
    const given = { name, facts, link, names, doubtful, gender };
    return { label, hue, ...given, given, mentions: [] };
  });
  const mistakes = {};
  for (const [kind, name] of Object.entries(MISTAKES)) mistakes[kind] = { kind, label: kind, name, mentions: [] };
  const mentions = data.marks.map((mark, index) => {
    const [start, end, row, facts, mistake, chain, partner, alias, pronoun, representative] = mark;
    const entity = entities[row];
    const mention = { index, start, end, facts, mistake, partner, alias, pronoun, representative, entity };
    Object.assign(mention, { given: entity, chain: entities[chain], pieces: [] });
    for (const group of new Set([entity, mention.chain, mistakes[mistake]])) group?.mentions.push(mention);
    return mention;
  });
  for (const entity of entities) entity.given.mentions = entity.mentions;
  const speeches = data.speeches.map(([start, end, speaker, addressee, facts], index) => {
    return { index, isSpeech: true, start, end, facts, given: [entities[speaker], entities[addressee]], pieces: [] };
  });
  for (const piece of article.querySelectorAll("mark")) mentions[piece.getAttribute("data-m")].pieces.push(piece);
  for (const piece of article.querySelectorAll("q")) speeches[piece.getAttribute("data-q")].pieces.push(piece);
  const paragraphs = [...article.querySelectorAll("p")].map((node, index) => {
    return { node, start: data.paragraphs[index], end: data.paragraphs[index + 1] ?? data.length };
  });
  const chapters = data.chapters.map(([start, title]) => ({ start, title }));
  if (chapters[0]?.start) chapters.unshift({ start: 0, title: "Beginning" });
  const { digest, length, match } = data;
  const parts = { entities, mentions, speeches, paragraphs, chapters, mistakes: Object.values(mistakes) };
  return { article, digest, length, match, ...parts, given: [...entities], edits: [], undone: [], lapsed: 0 };
}

/** The index of the paragraph or chapter that holds this offset. */
const indexAt = (parts, offset) => Math.max(0, firstPassing(parts, (each) => each.start > offset) - 1);

/** What an entity has become, through any merging. */
function current(entity) {
  while (entity?.into) entity = entity.into;
  return entity;
}

const speakerOf = (speech) => current(speech.chosen ?? speech.given[0]);

/** If the reader has made the addressee the speaker, the two have changed places. */
function addresseeOf(speech) {
  const [speaker, addressee] = speech.given.map(current);
  return speech.chosen && addressee === speakerOf(speech) ? (speaker === addressee ? undefined : speaker) : addressee;
}

const factsOf = ({ facts, gender }) => [facts, gender].filter(Boolean).join(" · ");
const isSingle = (entity) => !model.match && entity.mentions.length === 1 && !entity.edited;
const wordsOf = (mention) => (mention.words ??= mention.pieces.map((piece) => piece.textContent).join(" ").replace(/\s+/g, " "));

/** The runs of paragraphs in each of which both entities are mentioned, speak or are spoken to. */
function meetingsOf(pair) {
  const [one, other] = pair.map((entity) => {
    const speeches = model.speeches.filter((each) => speakerOf(each) === entity || addresseeOf(each) === entity);
    return new Set([...entity.mentions, ...speeches].map((each) => indexAt(model.paragraphs, each.start)));
  });
  const meetings = [];
  model.paragraphs.forEach((paragraph, index) => {
    if (!one.has(index) || !other.has(index)) return;
    if (meetings.at(-1)?.end !== paragraph.start) meetings.push({ start: paragraph.start, paragraphs: [] });
    meetings.at(-1).end = paragraph.end;
    meetings.at(-1).paragraphs.push(paragraph);
  });
  return meetings;
}
