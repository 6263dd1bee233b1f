// The text itself: its colours, what is in sight, and going to a place in it.

const text = $("text");
const mentionOf = (node) => model.mentions[node.closest("mark")?.dataset.m];
const speechOf = (node) => model.speeches[node.closest("q")?.dataset.q];
const isShown = (group) => group.kind || !isSingle(group) || $("singles").checked;

/** Bring the marks and quotations up to date with the edits, and with what is followed. */
function paint() {
  const lit = new Set(followed.flatMap((group) => group.mentions));
  for (const mention of model.mentions) {
    const { entity, given } = mention;
    const [single, on] = [isSingle(entity), lit.has(mention)];
    // Most of a novel's marks are never touched.
    if (!mention.look && !on && entity === given && !entity.edited) continue;
    const look = `${entity.label} ${hueOf(entity)} ${single} ${on}`;
    if (look === mention.look) continue;
    mention.look = look;
    for (const piece of mention.pieces) {
      tinted(piece, entity).dataset.label = entity.label;
      piece.classList.toggle("single", single);
      piece.classList.toggle("on", on);
    }
  }
  for (const speech of model.speeches) {
    const speaker = speakerOf(speech);
    const on = followed.includes(speaker);
    const look = `${speaker?.name} ${hueOf(speaker)} ${on}`;
    if (look === speech.look) continue;
    speech.look = look;
    for (const piece of speech.pieces) tinted(piece, speaker).classList.toggle("on", on);
    speech.pieces[0].firstChild.dataset.name = speaker?.name ?? "?";
  }
  text.classList.toggle("following", followed.length > 0);
}

/** The offset of the line at this height of the window, taking a paragraph's lines to be alike. */
function offsetAt(y) {
  const index = firstPassing(model.paragraphs, ({ node }) => node.getBoundingClientRect().bottom > y + 1);
  if (index === model.paragraphs.length) return model.length;
  const { node, start, end } = model.paragraphs[index];
  const { top, height } = node.getBoundingClientRect();
  return Math.round(start + (end - start) * Math.max(0, (y - top) / (height || 1)));
}

function sight() {
  const { top, bottom } = text.getBoundingClientRect();
  return [offsetAt(top), offsetAt(bottom)];
}

/** Until a paragraph is laid out its height is a guess, and a place near it would slide away. */
function layOutAround(offset) {
  const middle = indexAt(model.paragraphs, offset);
  model.paragraphs[middle].node.classList.add("laid-out");
  for (const direction of [-1, 1]) {
    let room = text.clientHeight;
    for (let index = middle + direction; room > 0 && model.paragraphs[index]; index += direction) {
      model.paragraphs[index].node.classList.add("laid-out");
      room -= model.paragraphs[index].node.offsetHeight;
    }
  }
  return model.paragraphs[middle];
}

/** Put the line with this offset at the top, or `below` that share of the way down. */
function scrollToOffset(offset, below = 0) {
  const { node, start, end } = layOutAround(offset);
  const { top, height } = node.getBoundingClientRect();
  const line = top + (height * (offset - start)) / (end - start || 1);
  text.scrollTop = offset ? text.scrollTop + line - text.getBoundingClientRect().top - below * text.clientHeight : 0;
}

/** Bring a mention, or a quotation, into sight. */
function reveal(mention) {
  layOutAround(mention.start);
  const [box, frame] = [mention.pieces[0], text].map((each) => each.getBoundingClientRect());
  if (box.top < frame.top || box.bottom > frame.bottom) mention.pieces[0].scrollIntoView({ block: "center" });
}
