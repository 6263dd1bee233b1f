// The buttons and the dialog with which the reader corrects the chains.

const CHOICES = 30;

/** Play these edits, and show the result. */
function setEdits(edits) {
  const anchors = followed.map(anchorOf);
  replay(edits);
  followed = anchors.map((mention) => mention.entity);
  summarise();
  fillList();
  follow(followed);
}

function commit(edits, notice) {
  setEdits(edits);
  if (here && followed.length === 1 && followed[0] !== here.entity && edits.at(-1)?.kind === "move") follow([here.entity]);
  say(storeEdits() ? notice : `${notice} This browser will not keep your edits, so save them before you leave.`);
  notePlace();
}

function undo() {
  if (model.edits.length) commit(model.edits.slice(0, -1), `Undid a ${model.edits.at(-1).kind}.`);
}

let noticeTimer = null;

function say(notice) {
  $("notice").textContent = notice;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => ($("notice").textContent = ""), 8000);
}

function offerEdits() {
  $("editing").hidden = model.match || !(followed.length || here);
  $("merge").disabled = !followed.length;
  $("rename").disabled = followed.length !== 1;
  $("move").disabled = !here;
  $("saving").hidden = model.match || !model.edits.length;
  $("undo").title = `${counted(model.edits.length, "edit")} so far`;
}

/** `choices` gives the buttons for what is typed, and Enter does `submit`, or presses the default one. */
function ask({ question, value = "", choices = () => [], submit }) {
  const answer = $("answer");
  $("question").replaceChildren(...question);
  answer.oninput = () => {
    $("refusal").textContent = "";
    $("choices").replaceChildren(...choices(answer.value.trim()));
  };
  $("form").onsubmit = (event) => {
    event.preventDefault();
    if (submit) submit(answer.value.replace(/\s+/g, " ").trim());
    else $("choices").querySelector(".default")?.click();
  };
  Object.assign(answer, { value, placeholder: submit ? "" : "Find an entity" }).oninput();
  $("confirm").hidden = !submit;
  tell(null);
  $("dialog").showModal();
  answer.select();
}

function decide(edit, notice) {
  $("dialog").close();
  commit([...model.edits, edit], notice);
}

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

function askMerge() {
  if (!followed.length || model.match) return;
  const [one] = followed;
  const merge = (other) => {
    // The larger keeps its name and number, unless the reader has named only the smaller.
    const weight = (entity) => entity.mentions.length + (entity.renamed ? model.mentions.length : 0);
    const [source, target] = weight(other) > weight(one) ? [one, other] : [other, one];
    const edit = { kind: "merge", of: keyOf(anchorOf(source)), to: keyOf(anchorOf(target)) };
    decide(edit, `Merged “${source.name}” into “${target.name}”.`);
  };
  const aliases = new Set(one.mentions.map((each) => each.alias).filter(Boolean));
  const namesakes = model.entities.filter((entity) => entity.mentions.some((each) => aliases.has(each.alias)));
  const choices = (query) => entityChoices(query, one, [...followed, ...namesakes], merge);
  ask({ question: ["Merge ", ...titled(one), " with"], choices });
}

function askRename() {
  if (followed.length !== 1 || model.match) return;
  const [entity] = followed;
  const submit = (name) => {
    const rival = model.entities.find((each) => each !== entity && each.renamed && folded(each.name) === folded(name));
    if (!name) $("refusal").textContent = "A name cannot be empty.";
    else if (rival) $("refusal").textContent = `You gave that name to entity ${rival.label}. Merge the two, or choose another.`;
    else decide({ kind: "rename", of: keyOf(anchorOf(entity)), name }, `Renamed “${entity.name}” to “${name}”.`);
  };
  ask({ question: ["Rename ", ...titled(entity)], value: entity.name, submit });
}

function askMove() {
  if (!here || model.match) return;
  const [mention, words] = [here, `“${wordsOf(here)}”`];
  const move = (target) => {
    const edit = { kind: "move", of: keyOf(mention), to: target && keyOf(anchorOf(target)) };
    decide(edit, `Moved ${words} to ${target ? `“${target.name}”` : "a new entity"}.`);
  };
  const distance = (each) => Math.abs(each.index - mention.index);
  const near = model.mentions.slice(Math.max(0, mention.index - CHOICES), mention.index + CHOICES);
  const likely = near.sort((one, other) => distance(one) - distance(other)).map((each) => each.entity);
  const alone = element("button", { type: "button", id: "alone", onclick: () => move(undefined) }, "A new entity");
  alone.disabled = mention.entity.mentions.length === 1;
  const choices = (query) => [alone, ...entityChoices(query, mention.entity, likely, move)];
  ask({ question: ["Move ", element("b", { dir: "auto" }, words), " from ", ...titled(mention.entity), " to"], choices });
}

function saveCast() {
  const { rows, lost } = castRows();
  const file = new Blob(rows.map((row) => `${JSON.stringify(row)}\n`), { type: "application/jsonl" });
  const stem = model.article.dataset.id.replace(/[^\p{L}\p{M}\p{N}_-]+/gu, "_");
  const link = element("a", { href: URL.createObjectURL(file), download: `${stem}.cast.jsonl` });
  link.click();
  const left = lost ? ` Left out: ${counted(lost, "mention")} with no text, or with another's span.` : "";
  say(`Saved ${counted(rows.length, "row")} as ${link.download}, for --cast.${left}`);
}
