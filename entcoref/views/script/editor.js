// Making, undoing and saving the reader's corrections.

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
  say(storeEdits() ? notice : `${notice} This browser will not keep your edits, so save them before you leave.`);
  notePlace();
}

const view = () => ({ followed: followed.map(anchorKey), here: here && keyOf(here), said: said && [said.start, said.end] });

function restore({ followed: anchors, here: key, said: span }) {
  follow(anchors.map((each) => mentionWith(each)?.entity).filter(Boolean));
  if (speechWith(span)) moveToSpeech(speechWith(span));
  else moveTo(mentionWith(key), { focus: false });
}

/** Add an edit to the `earlier` ones, and follow the entity that has gained by it. */
function play(edit, notice, earlier = model.edits) {
  commit([...earlier, edit], notice);
  const gainer = mentionWith({ move: edit.of, split: edit.of, speaker: edit.to }[edit.kind])?.entity;
  if (gainer && followed.length < 2) follow([gainer]);
}

function decide(edit, notice, earlier) {
  $("dialog").close();
  model.undone = [];
  play({ ...edit, view: view() }, notice, earlier);
}

const nounOf = ({ kind }) => ({ describe: "change of names", speaker: "change of speaker" })[kind] ?? kind;

function undo() {
  const edit = model.edits.at(-1);
  if (!edit) return;
  model.undone.push(edit);
  commit(model.edits.slice(0, -1), `Undid a ${nounOf(edit)}.`);
  if (edit.view) restore(edit.view);
}

function redo() {
  const edit = model.undone.pop();
  if (!edit) return;
  if (edit.view) restore(edit.view);
  play(edit, `Redid a ${nounOf(edit)}.`);
}

let noticeTimer = null;

function say(notice) {
  $("notice").textContent = notice;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => ($("notice").textContent = ""), 8000);
}

/** The quotation that was chosen, or that the current mention is in. A cast cannot say who speaks an inner one. */
function currentSpeech() {
  const outermost = (part) => model.speeches.find((each) => each.start <= part.start && part.start < each.end);
  return said ? outermost(said) === said && said : here && outermost(here);
}

function offerEdits() {
  const only = followed.length === 1 && followed[0];
  $("editing").hidden = model.match || !(followed.length || here || said);
  $("merge").disabled = !followed.length;
  $("split").disabled = !only || only.mentions.length < 2 || !only.mentions.some((each) => each.alias);
  $("rename").disabled = $("describe").disabled = !only;
  $("move").disabled = !here;
  $("speaker").disabled = !currentSpeech();
  $("saving").hidden = model.match || !(model.edits.length || model.undone.length);
  $("undo").disabled = $("save").disabled = !model.edits.length;
  $("redo").disabled = !model.undone.length;
  $("undo").title = `${counted(model.edits.length, "edit")} so far`;
}

function saveCast() {
  const { rows, lost } = castRows();
  if (!rows.length) return say("Nothing to save: no edit applies to a mention that has words in this text.");
  const file = new Blob(rows.map((row) => `${JSON.stringify(row)}\n`), { type: "application/jsonl" });
  const stem = model.article.dataset.id.replace(/[^\p{L}\p{M}\p{N}_-]+/gu, "_");
  const link = element("a", { href: URL.createObjectURL(file), download: `${stem}.cast.jsonl` });
  link.click();
  const left = lost ? ` Left out: ${counted(lost, "mention")} with no text, or with another's span.` : "";
  say(`Saved ${counted(rows.length, "row")} as ${link.download}, for --cast.${left}`);
}
