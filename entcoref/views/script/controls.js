// The mouse and the keyboard, and the start.

const pieceAt = (node) => node.closest($("singles").checked ? "cite, mark" : "cite, mark:not(.single)");
const focusedPiece = () => (document.activeElement === here?.pieces[0] ? here.pieces[0] : null);

function stepInChoices(direction) {
  const places = [$("answer"), ...$("choices").querySelectorAll("button:enabled")];
  places[places.indexOf(document.activeElement) + direction]?.focus();
}

/** A key does what its button does, and only when the button can. */
const pressing = (id) => !$("editing").hidden && (() => $(id).click());

function actionFor({ key, target, shiftKey, ctrlKey, metaKey, altKey }) {
  if (target === $("gender")) return null;
  if ($("dialog").open) return { ArrowDown: () => stepInChoices(1), ArrowUp: () => stepInChoices(-1) }[key];
  if (target === $("filter")) return key === "ArrowDown" || key === "Enter" ? () => stepInList(1) : null;
  if ((ctrlKey || metaKey) && !altKey) return { z: shiftKey ? redo : undo, y: redo }[key.toLowerCase()];
  if (ctrlKey || metaKey || altKey || target.matches("select")) return null;
  const inList = $("entities").contains(target);
  if (shiftKey && key === "Enter") {
    return inList ? () => target.closest("li").lastChild.click() : focusedPiece() && (() => followToo(here.entity));
  }
  if (shiftKey && key !== "/") return null;
  return {
    ArrowRight: () => stepInText(1),
    ArrowLeft: () => stepInText(-1),
    ArrowDown: inList && (() => stepInList(1)),
    ArrowUp: inList && (() => stepInList(-1)),
    Enter: focusedPiece() && (() => choose(here)),
    n: () => stepInChain(1),
    p: () => stepInChain(-1),
    ".": () => step(model.speeches, 1),
    ",": () => step(model.speeches, -1),
    j: pressing("merge"),
    s: pressing("split"),
    r: pressing("rename"),
    e: pressing("describe"),
    m: pressing("move"),
    q: pressing("speaker"),
    u: undo,
    y: redo,
    Escape: () => choose(null),
    "/": () => $("filter").select(),
  }[key];
}

function clickText({ target, shiftKey }) {
  const piece = pieceAt(target);
  const entity = piece && (piece.matches("cite") ? speakerOf(speechOf(piece)) : mentionOf(piece).entity);
  if (shiftKey && entity) return followToo(entity);
  if (!getSelection().isCollapsed) return;
  if (!piece?.matches("cite")) return choose(piece && mentionOf(piece));
  navigate(() => {
    follow(entity ? [entity] : []);
    moveToSpeech(speechOf(piece));
  });
}

function listen() {
  addEventListener("keydown", (event) => {
    const action = !event.isComposing && actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  addEventListener("popstate", obeyAddress);
  addEventListener("storage", ({ key }) => key === storageKey() && !model.match && setEdits(storedEdits()));
  // Paragraphs take their true heights only as they come into sight, and no scroll event says so.
  const sizes = new ResizeObserver(drawSight);
  for (const each of [text, ...articles]) sizes.observe(each);

  text.onclick = clickText;
  text.onmousedown = (event) => {
    if (event.shiftKey && pieceAt(event.target)) event.preventDefault(); // or it would select text
  };
  text.onmousemove = ({ target }) => tell(pieceAt(target));
  text.onmouseleave = () => tell(focusedPiece());
  text.addEventListener("focusout", () => tell(null));
  text.onscroll = () => {
    drawSight();
    tell(focusedPiece());
    notePlace();
  };
  $("strip").onclick = (event) => navigate(() => jump(offsetUnder(event)));
  $("strip").onmousemove = (event) => {
    $("strip").title = model.chapters[indexAt(model.chapters, offsetUnder(event))]?.title ?? "Click to go there";
  };
  $("singles").onchange = () => {
    text.classList.toggle("singles", $("singles").checked);
    if (!followed.every(isShown)) choose(null);
    if (!$("filter").value) fillList();
  };
  $("documents").onchange = ({ target: { selectedIndex } }) => navigate(() => show(selectedIndex));
  $("chapters").onchange = ({ target: { selectedIndex } }) => navigate(() => goToChapter(selectedIndex));
  $("filter").oninput = fillList;
  const clicks = {
    more: () => extendList().focus(),
    previous: () => stepInChain(-1),
    next: () => stepInChain(1),
    clear: () => choose(null),
    partner: () => navigate(() => moveTo(partnerOf(here))),
    chain: () => navigate(() => follow([here.chain])),
    merge: askMerge,
    split: askSplit,
    rename: askRename,
    describe: askDescribe,
    move: askMove,
    speaker: askSpeaker,
    undo,
    redo,
    save: saveCast,
    cancel: () => $("dialog").close(),
  };
  for (const [id, action] of Object.entries(clicks)) $(id).onclick = action;
}

if (articles.length) {
  for (const key of documentKeys) $("documents").append(new Option(key));
  $("title").hidden = articles.length > 1;
  $("documents").hidden = articles.length === 1;
  history.scrollRestoration = "manual";
  obeyAddress();
  listen();
}
