// Following one group, or two entities, and stepping along them.

let followed = []; // no group, one, or two entities
let meetings = []; // of those two
let here = null; // the mention that was last clicked or moved to
let meeting = null; // or the meeting
let said = null; // or the quotation

const canPair = () => followed.length > 0 && !model.match;
const stops = () => (followed.length > 1 ? meetings : (followed[0]?.mentions ?? []));
const stopNoun = () => (followed.length > 1 ? "meeting" : "mention");

/** Entities share colours, but two that are followed together must not. */
function hueOf(group) {
  if (!group || model.match || isSingle(group)) return null;
  return group === followed[1] && group.hue === followed[0].hue ? (group.hue + 150) % 360 : group.hue;
}

function markMeetings(name, which, on) {
  for (const each of which) for (const { node } of each?.paragraphs ?? []) node.classList.toggle(name, on);
}

function follow(groups) {
  markMeetings("here", [meeting], false);
  markMeetings("meeting", meetings, false);
  followed = [...new Set(groups)];
  [meetings, meeting] = [followed.length > 1 ? meetingsOf(followed) : [], null];
  markMeetings("meeting", meetings, true);
  if (!followed.every(isShown)) $("singles").click();
  paint();
  markList();
  buttons.get(followed.at(-1))?.scrollIntoView({ block: "nearest" });
  drawStrip();
  report();
}

/** Add an entity to the one that is followed, or let it go again. */
function followToo(entity) {
  const others = followed.filter((each) => each !== entity);
  navigate(() => follow(others.length < followed.length ? others : [...(canPair() ? [followed[0]] : []), entity]));
}

function report() {
  const [place, size] = [stops().indexOf(followed.length > 1 ? meeting : here) + 1, stops().length];
  const at = `${followed.length > 1 ? "meeting " : ""}${figure(place)} of ${figure(size)}`;
  const spoken = followed.length === 1 && model.speeches.filter((each) => speakerOf(each) === followed[0]).length;
  const facts = [place ? at : size ? counted(size, stopNoun()) : "they never meet", spoken && counted(spoken, "quotation")];
  const who = followed.flatMap((group, index) => [index ? " and " : "", ...titled(group)]);
  const hint = "Click a mention to follow its chain, or move with ← → and press Enter.";
  $("status").replaceChildren(...(followed.length ? [...who, ` · ${facts.filter(Boolean).join(" · ")}`] : [hint]));
  $("steps").hidden = !followed.length;
  $("previous").disabled = $("next").disabled = !size;
  offerResponse();
  offerEdits();
}

const partnerOf = (mention) => model.mentions[mention?.partner];

/** On a page of errors: the mention that this one was wrongly linked to, and the response's chain. */
function offerResponse() {
  const [partner, chain] = [partnerOf(here), here?.chain];
  $("partner").hidden = !partner;
  $("chain").hidden = !chain || followed[0] === chain;
  if (partner) $("partner").textContent = `Linked to “${wordsOf(partner)}”`;
  if (chain) $("chain").textContent = `Follow ${chain.label}`;
}

function moveTo(mention, { focus = true, scroll = true } = {}) {
  for (const [each, on] of [[here, false], [mention, true]]) {
    each?.pieces.forEach((piece) => piece.classList.toggle("here", on));
    partnerOf(each)?.pieces.forEach((piece) => piece.classList.toggle("partner", on));
  }
  markMeetings("here", [meeting], false);
  here?.pieces[0].removeAttribute("aria-describedby");
  said?.pieces[0].classList.remove("here");
  [here, meeting, said] = [mention ?? null, null, null];
  report();
  if (!mention) return tell(null);
  const [first] = mention.pieces;
  // The text is one stop for the Tab key, however many mentions it has.
  first.tabIndex = -1;
  first.setAttribute("aria-describedby", "tip");
  if (scroll) reveal(mention);
  if (focus) first.focus({ preventScroll: true });
  tell(focus ? first : null);
}

function moveToSpeech(speech) {
  moveTo(null);
  said = speech;
  said.pieces[0].classList.add("here");
  reveal(speech);
  report();
}

function goTo(stop) {
  if (stop.isSpeech) return moveToSpeech(stop);
  if (stop.pieces) return moveTo(stop);
  moveTo(null);
  meeting = stop;
  markMeetings("here", [meeting], true);
  report();
  scrollToOffset(stop.start, 0.2);
}

/** Go on by `direction` among mentions, quotations or meetings: from the current one, or from what is in sight. */
function step(places, direction) {
  if (!places.length) return;
  const [top, bottom] = sight();
  const last = meeting ?? here ?? said;
  // A reader who has scrolled away goes on from there. Offsets in sight are estimates, so by paragraphs.
  const [first, now, final] = [top, last?.start ?? -1, bottom].map((offset) => indexAt(model.paragraphs, offset));
  const from = last && first <= now && now <= final ? last : null;
  const key = from?.entity && places[0].entity ? "index" : "start";
  const after = (each) => (from ? each[key] >= from[key] + (direction > 0) : each.start >= top);
  goTo(places.at((firstPassing(places, after) - (direction < 0)) % places.length));
  notePlace();
}

function stepInChain(direction) {
  if (!followed.length && here) navigate(() => follow([here.entity]));
  step(stops(), direction);
}

const stepInText = (direction) => step(model.mentions.filter((mention) => isShown(mention.entity)), direction);

/** A click on a mention follows its entity, unless it is in what is followed. A second lets go. */
function choose(mention) {
  navigate(() => {
    const within = followed.some((group) => group.mentions.includes(mention));
    if (!mention || (within && mention === here)) follow([]);
    else if (!within) follow([mention.entity]);
    moveTo(mention);
  });
}
