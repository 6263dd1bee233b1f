// Where things are in the whole text: the strip, the small lanes of the list, and the chapters.

const LANES = 5;
const STRIP_STEPS = 300;
const LOWEST = 0.3; // of a lane's height, for a step with one mention beside steps with many

const stepOf = (offset) => Math.round((STRIP_STEPS * offset) / (model.length || 1));

function drawing(outline) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", `0 0 ${STRIP_STEPS} 1`);
  svg.setAttribute("preserveAspectRatio", "none");
  path.setAttribute("d", outline);
  svg.append(path);
  return svg;
}

/** A bar for each step that has any of these places, the higher the more it has. */
function bars(places) {
  const counts = [...tally(places.map((each) => String(stepOf(each.start))))];
  const height = (count) => +Math.max(LOWEST, Math.sqrt(count / counts[0][1])).toFixed(2);
  return drawing(counts.map(([step, count]) => `M${step} 1v-${height(count)}`).join(""));
}

const lane = (group) => tinted(bars(group.mentions), group);

function drawStrip() {
  const overview = model.match ? model.mistakes : model.entities.slice(0, LANES).filter(isShown);
  const groups = followed.length ? followed : overview;
  const [lanes, names] = [groups.map(lane), groups.map((each) => tinted(element("span", {}, each.name), each))];
  if (followed.length > 1) {
    lanes.splice(1, 0, bars(meetings.flatMap((each) => each.paragraphs)));
    lanes[1].classList.add("together");
    names.splice(1, 0, element("span", { className: "together" }, "together"));
  }
  $("lanes").replaceChildren(...lanes);
  $("lane-names").replaceChildren(...names);
  $("ticks").replaceChildren(drawing(model.chapters.slice(1).map((each) => `M${stepOf(each.start)} 0v1`).join("")));
  fillChapters();
}

/** With each chapter goes how much it has of what is followed. */
function fillChapters() {
  const counts = model.chapters.map(() => 0);
  for (const stop of stops()) counts[indexAt(model.chapters, stop.start)]++;
  const note = (count) => (count ? ` · ${counted(count, stopNoun())}` : "");
  $("chapters").replaceChildren(...model.chapters.map(({ title }, index) => new Option(title + note(counts[index]))));
  $("chapters").hidden = !model.chapters.length;
  drawSight();
}

let chosenChapter = -1; // the last ones may be too short to reach the top

function drawSight() {
  const [start, end] = sight();
  const percent = (offset) => `${(100 * offset) / (model.length || 1)}%`;
  $("sight").style.setProperty("--start", percent(start));
  $("sight").style.setProperty("--width", percent(end - start));
  const chosen = model.chapters[chosenChapter];
  if (!(chosen && start <= chosen.start && chosen.start < end)) chosenChapter = -1;
  $("chapters").selectedIndex = Math.max(chosenChapter, indexAt(model.chapters, start));
}

function goToChapter(index) {
  chosenChapter = index;
  moveTo(null);
  scrollToOffset(model.chapters[index].start);
}

function offsetUnder({ clientX }) {
  const { left, width } = $("strip").getBoundingClientRect();
  return Math.round(model.length * Math.max(0, Math.min(1, (clientX - left) / width)));
}

function jump(offset) {
  const distance = (stop) => Math.abs(stop.start - offset);
  if (stops().length) return goTo(stops().reduce((best, each) => (distance(each) < distance(best) ? each : best)));
  moveTo(null);
  scrollToOffset(offset);
}
