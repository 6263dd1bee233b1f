// What is said of a mention or a quotation, beside it.

const details = (...lines) => element("div", {}, lines.filter(Boolean).join("\n"));

function aboutMention({ entity, given, facts }) {
  const moved = entity !== given && `Before your edits: ${given.given.name} (${given.label})`;
  return [...titled(entity), details(facts, entity.facts, moved)];
}

function aboutSpeech(speech) {
  const [speaker, addressee] = [speakerOf(speech), addresseeOf(speech)];
  const who = speaker ? [...titled(speaker), " speaks"] : ["An unknown speaker"];
  return [...who, ...(addressee ? [" to ", ...titled(addressee)] : []), details(speech.facts)];
}

/** Describe the mark, or the tag of a quotation, or with null nothing. */
function tell(piece) {
  const tip = $("tip");
  const [box, frame] = [piece?.getClientRects()[0], text.getBoundingClientRect()];
  tip.hidden = !box || box.bottom < frame.top || box.top > frame.bottom;
  if (tip.hidden) return;
  tip.replaceChildren(...(piece.matches("cite") ? aboutSpeech(speechOf(piece)) : aboutMention(mentionOf(piece))));
  tip.style.left = "0"; // so that it is measured at its full width
  const above = box.top - tip.offsetHeight - 8;
  tip.style.top = `${above > frame.top ? above : box.bottom + 8}px`;
  tip.style.left = `${Math.max(4, Math.min(box.left, innerWidth - tip.offsetWidth - 4))}px`;
}
