// What is said of a mention or a quotation, beside it.

const GAP = 8; // pixels, between the tip and what it describes

const details = (...lines) => element("div", {}, lines.filter(Boolean).join("\n"));

function aboutMention({ entity, given, facts }) {
  const moved = entity !== given && `Before your edits: ${given.given.name} (${given.label})`;
  return [...titled(entity), details(facts, factsOf(entity), moved)];
}

function aboutSpeech(speech) {
  const [speaker, addressee] = [speakerOf(speech), addresseeOf(speech)];
  const who = speaker ? [...titled(speaker), " speaks"] : ["An unknown speaker"];
  return [...who, ...(addressee ? [" to ", ...titled(addressee)] : []), details(speech.chosen ? "as you corrected it" : speech.facts)];
}

/** Where the tip hides least of these boxes: above or below one of them, and inside the frame. */
function placeFor({ offsetWidth: width, offsetHeight: height }, boxes, frame) {
  const across = (left) => Math.max(4, Math.min(left, innerWidth - width - 4));
  const lefts = [boxes[0].left, ...boxes.flatMap((box) => [box.right + GAP, box.left - width - GAP])].map(across);
  const tops = boxes.flatMap((box) => [box.top - height - GAP, box.bottom + GAP]);
  const shared = (start, size, low, high) => Math.max(0, Math.min(start + size, high) - Math.max(start, low));
  const places = lefts.flatMap((left) => tops.map((top) => {
    const covered = boxes.map((box) => shared(left, width, box.left, box.right) * shared(top, height, box.top, box.bottom));
    const outside = width * (height - shared(top, height, frame.top, innerHeight));
    return { left, top, harm: Math.round(covered.reduce((sum, each) => sum + each, outside)) };
  }));
  return places.reduce((best, each) => (each.harm < best.harm ? each : best));
}

/** Describe the mark, or the tag of a quotation, or with null nothing. */
function tell(piece) {
  const [tip, frame] = [$("tip"), text.getBoundingClientRect()];
  const inSight = (node) => [...node.getClientRects()].filter((box) => box.bottom >= frame.top && box.top <= frame.bottom);
  tip.hidden = !piece || !inSight(piece).length;
  if (tip.hidden) return;
  const mention = piece.matches("cite") ? null : mentionOf(piece);
  tip.replaceChildren(...(mention ? aboutMention(mention) : aboutSpeech(speechOf(piece))));
  tip.style.left = "0"; // so that it is measured at its full width
  const spokenOf = new Set([piece, ...(mention?.pieces ?? []), ...(partnerOf(mention)?.pieces ?? [])]);
  const { left, top } = placeFor(tip, [...spokenOf].flatMap(inSight), frame);
  Object.assign(tip.style, { left: `${left}px`, top: `${top}px` });
}
