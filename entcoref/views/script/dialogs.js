// The dialog, and the question that it asks for each kind of edit.

const CHOICES = 30;

const typed = () => $("answer").value.replace(/\s+/g, " ").trim();
const refuse = (reason) => void ($("refusal").textContent = reason);
const quoted = (names) => names.map((name) => `“${name}”`).join(", ");

/**
 * `choices` gives the buttons for what is typed, and `ticks` are boxes above that. Enter presses the
 * default choice, or else does `submit`, whose button says `verb`.
 */
function ask({ question, hint = "", ticks = [], value = "", prompt = "Find an entity", gender, choices = () => [], verb, submit }) {
  const refresh = () => {
    refuse("");
    $("choices").replaceChildren(...choices(typed()));
  };
  $("question").replaceChildren(...question);
  $("hint").textContent = hint;
  $("boxes").replaceChildren(...ticks);
  Object.assign($("answer"), { value, placeholder: prompt });
  $("gender-label").hidden = gender === undefined;
  $("gender").value = gender ?? "";
  Object.assign($("confirm"), { hidden: !submit, textContent: verb });
  $("form").oninput = refresh;
  $("form").onsubmit = (event) => {
    event.preventDefault();
    const preferred = $("choices").querySelector(".default");
    if (preferred) preferred.click();
    else submit?.();
  };
  refresh();
  tell(null);
  $("dialog").showModal();
  $("answer").focus();
  $("answer").select();
}

function tick(name, count, checked) {
  const box = element("input", { type: "checkbox", value: name, checked });
  return element("label", {}, box, element("bdi", {}, name), element("small", {}, `×${figure(count)}`));
}

const ticked = () => [...$("boxes").querySelectorAll(":checked")].map((box) => box.value);

/** Buttons for the entities but `own` that match, with those that are `likely` first. */
function entityChoices(query, own, likely, pick) {
  const found = search(query).filter(({ entity }) => entity !== own);
  const ranks = new Map([...new Set(query ? [] : likely)].map((entity, index) => [entity, index]));
  const rank = ({ entity }) => ranks.get(entity) ?? ranks.size;
  const best = found.sort((one, other) => rank(one) - rank(other)).slice(0, CHOICES);
  const rest = found.length - best.length;
  const note = rest ? `${figure(rest)} more: type to find them.` : found.length ? "" : "No match.";
  const choices = best.map((each) => entityButton(each, () => pick(each.entity)));
  // Enter takes only what the reader has pointed to, by typing or by following it.
  if (query || followed.includes(best[0]?.entity)) choices[0]?.classList.add("default");
  return [...choices, element("p", {}, note)];
}

const newEntityChoice = (pick, properties) =>
  element("button", { type: "button", id: "alone", onclick: () => pick(undefined), ...properties }, "A new entity");

/** The entities that go by one of these names, before those that only have it in a mention. */
function namesakesOf(names) {
  const called = model.entities.filter((each) => [each.name, ...each.names].some((name) => isAmong(name, names)));
  return [...called, ...tally(bearing(model.mentions, names).map((each) => each.entity)).keys()];
}

/** The mentions or quotations around the one at `index`, the nearest first. */
function around(parts, index) {
  const distance = (each) => Math.abs(each.index - index);
  return parts.slice(Math.max(0, index - CHOICES), index + CHOICES).sort((one, other) => distance(one) - distance(other));
}

function merge(source, target) {
  const [namer, other] = namerFirst(source, target);
  const [names, held] = [united(namer.names, other.names), heldOf(other, namer).map(keyOf)];
  const edit = { kind: "merge", of: anchorKey(source), to: anchorKey(target), names, held };
  decide(edit, `Merged “${other.name}” into “${namer.name}”.`);
}

function askMerge() {
  const [one] = followed;
  // The larger keeps its name and number, unless the reader has named only the smaller.
  const weight = (entity) => entity.mentions.length + (entity.renamed ? model.mentions.length : 0);
  const pick = (other) => (weight(other) > weight(one) ? merge(one, other) : merge(other, one));
  const likely = [...followed, ...namesakesOf([one.name, ...one.names, ...one.doubtful])];
  ask({ question: ["Merge ", ...titled(one), " with"], choices: (query) => entityChoices(query, one, likely, pick) });
}

/** Give some of the mentions of `source` to `target`, or without one to a new entity. */
function part(edit, leaving, source, target, what) {
  const gone = new Set(leaving);
  const rest = source.mentions.filter((each) => !gone.has(each));
  const staying = rest.length ? anchorOf({ ...source, mentions: rest }) : undefined;
  const anchors = { of: keyOf(anchorOf({ ...source, mentions: leaving })), from: staying && keyOf(staying), to: anchorKey(target) };
  const notice = `Moved ${what} to ${target ? `“${target.name}”` : "a new entity"}.`;
  const later = edit.names ? " Pronouns and speeches follow when you resolve the text with the saved cast." : "";
  decide({ ...edit, ...anchors }, notice + later, staying && reanchored(leaving, staying));
}

function askMove() {
  const [mention, words, source] = [here, `“${wordsOf(here)}”`, here.entity];
  const move = (target) => part({ kind: "move" }, [mention], source, target, words);
  const likely = around(model.mentions, mention.index).map((each) => each.entity);
  const alone = newEntityChoice(move, { disabled: source.mentions.length === 1 });
  const choices = (query) => [alone, ...entityChoices(query, source, likely, move)];
  ask({ question: ["Move ", element("b", { dir: "auto" }, words), " from ", ...titled(source), " to"], choices });
}

function askSplit() {
  const [source] = followed;
  const clicked = here?.entity === source && here.alias ? [here.alias] : [];
  const ticks = [...namesIn(source.mentions)].map(([name, count]) => tick(name, count, isAmong(name, clicked)));
  const split = (target) => {
    const [names, leaving] = [ticked(), bearing(source.mentions, ticked())];
    if (!names.length) return refuse("Tick the names that are someone else's.");
    if (leaving.length === source.mentions.length) return refuse("That is every mention. Leave a name, or use Merge.");
    part({ kind: "split", names }, leaving, source, target, `${counted(leaving.length, "mention")} of ${quoted(names)}`);
  };
  const choices = (query) => [
    newEntityChoice(split, { className: query ? "" : "default" }),
    ...entityChoices(query, source, namesakesOf(ticked()), split),
  ];
  ask({ question: ["Split ", ...titled(source)], hint: "Tick the names that are someone else's, and say whose.", ticks, choices });
}

function askRename() {
  const [entity] = followed;
  const submit = () => {
    const name = typed();
    const rivals = model.entities.filter((each) => each !== entity && !isSingle(each) && isAmong(name, [each.name, ...each.names]));
    if (!nameKey(name)) return refuse(name ? "A name needs a letter or a digit." : "A name cannot be empty.");
    if (!rivals.length) return decide({ kind: "rename", of: anchorKey(entity), name }, `Renamed “${entity.name}” to “${name}”.`);
    refuse(`Entity ${rivals[0].label} has that name. Merge the two, or type another name.`);
    $("choices").replaceChildren(...rivals.slice(0, CHOICES).map((rival) => entityButton({ entity: rival }, () => merge(entity, rival))));
    $("choices").firstChild.classList.add("default");
    $("confirm").textContent = "Merge";
  };
  const choices = () => {
    $("confirm").textContent = "Rename";
    return [];
  };
  ask({ question: ["Rename ", ...titled(entity)], value: entity.name, prompt: "", choices, verb: "Rename", submit });
}

function askDescribe() {
  const [entity] = followed;
  const box = (name) => tick(name, bearing(entity.mentions, [name]).length, isAmong(name, entity.names));
  const submit = () => {
    const [names, gender] = [united(ticked(), nameKey(typed()) ? [typed()] : []), $("gender").value || null];
    const [sure, unsure] = [without(names, entity.names), without(entity.names, names)];
    if (!sure.length && !unsure.length && gender === entity.gender) return $("dialog").close();
    const losers = model.entities.filter((each) => each !== entity && each.names.some((name) => isAmong(name, sure)));
    const taken = losers.length ? ` That takes a name from ${quoted(losers.map((each) => each.name))}.` : "";
    const edit = { kind: "describe", of: anchorKey(entity), sure, unsure, ...(gender === entity.gender ? {} : { gender }) };
    decide(edit, `Changed the names or gender of “${entity.name}”.${taken}`);
  };
  const hint = "The saved cast gives it every use of a ticked name, and leaves the others to the model.";
  const ticks = [...entity.names, ...entity.doubtful].map(box);
  ask({ question: ["Names and gender of ", ...titled(entity)], hint, ticks, prompt: "Add a name", gender: entity.gender, verb: "Apply", submit });
}

function askSpeaker() {
  const speech = currentSpeech();
  const words = wordsOf(speech).replace(/(?<=^.{60}).+/u, "…");
  const pick = (speaker) => {
    decide({ kind: "speaker", of: [speech.start, speech.end], to: anchorKey(speaker) }, `“${speaker.name}” now says ${words}`);
  };
  const likely = [addresseeOf(speech), ...around(model.speeches, speech.index).map(speakerOf)].filter(Boolean);
  ask({ question: ["Who says ", element("b", { dir: "auto" }, words)], choices: (query) => entityChoices(query, speakerOf(speech), likely, pick) });
}
