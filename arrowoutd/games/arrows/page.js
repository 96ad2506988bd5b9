// Steps through `answer` in batches of a few taps. Points are in cells unless named as pixels.
const { cells, starts, steps, taps, low, high, paper, screenshot } = answer;
const INK = "#181a20", RED = "#be101c", YELLOW = "#f0e442", ORANGE = "#e69f00";
const BATCH_SIZES = [5, 10, 1, 3];
// Pixels a cell. At the least, the numbers on neighbouring heads just touch.
const LEAST_CELL = 22, CLOSE_CELL = 27, LARGEST_CELL = 70;
const CONTEXT = 1.5, GLIDE_MS = 280, SWIPE_PIXELS = 40;

const $ = (id) => document.getElementById(id);
const board = $("board"), photo = new Image();
const head = (arrow) => cells[starts[arrow]];
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const range = (first, stop) => Array.from({ length: stop - first }, (_, i) => first + i);

let batchSize = BATCH_SIZES[0];
let stops = [];  // The number of taps done before each batch, and at the end.
let batch = 0, view = null, glide = 0;

function fit(canvas, from, to) {
  return Math.min(canvas.clientWidth / (to[0] - from[0]), canvas.clientHeight / (to[1] - from[1]));
}

function boxRound(first, stop) {
  const along = [0, 1].map((axis) => range(first, stop).map((arrow) => head(arrow)[axis]));
  return [along.map((v) => Math.min(...v) - CONTEXT), along.map((v) => Math.max(...v) + CONTEXT)];
}

function wholeView(canvas) {
  const cell = Math.min(LARGEST_CELL, fit(canvas, low.map((v) => v - 0.5), high.map((v) => v + 0.5)));
  return { cell, centre: low.map((v, axis) => (v + high[axis]) / 2) };
}

function viewOf(first, stop) {
  const whole = wholeView(board);
  if (first === stop || whole.cell >= LEAST_CELL) return whole;
  const [from, to] = boxRound(first, stop), cell = Math.min(CLOSE_CELL, fit(board, from, to));
  const centre = [board.clientWidth, board.clientHeight].map((pixels, axis) => {
    const half = pixels / cell / 2, least = low[axis] - 1 + half, most = high[axis] + 1 - half;
    return least < most ? clamp((from[axis] + to[axis]) / 2, least, most) : whole.centre[axis];
  });
  return { cell, centre };
}

// A batch ends early where its next tap is too far away to show with the others.
function split(first, last) {
  const found = [];
  while (first < last) {
    found.push(first);
    let stop = first + 1;
    while (stop < Math.min(last, first + batchSize) && viewOf(first, stop + 1).cell >= LEAST_CELL) stop++;
    first = stop;
  }
  return found;
}

function resumeAt(done) {
  stops = [...split(0, done), ...split(done, taps), taps];
  show(stops.indexOf(done));
}

function current() {
  return [stops[batch], stops[batch + 1] ?? taps];
}

function show(wanted) {
  batch = clamp(wanted, 0, stops.length - 1);
  const [first, stop] = current(), finished = first === taps;
  const which = stop - first > 1 ? `Taps ${first + 1}–${stop}` : `Tap ${stop}`;
  $("status").textContent = finished ? `All ${taps} taps done` : `${which} of ${taps}`;
  $("size").textContent = `${batchSize} at a time`;
  $("seek").value = first;
  $("back").disabled = batch === 0;
  $("next").disabled = finished;
  $("advice").hidden = !(finished && answer.advice);
  glideTo(viewOf(first, stop));
}

// A phone may reload the page while the player is in the game; the address keeps the place.
function remember() {
  location.replace(`#${stops[batch]}`);
}

function go(wanted) {
  show(wanted);
  remember();
}

function glideTo(target) {
  const from = view ?? target, started = performance.now();
  const still = !view || matchMedia("(prefers-reduced-motion: reduce)").matches;
  cancelAnimationFrame(glide);
  paintMap(target);
  (function frame() {
    const t = still ? 1 : Math.min(1, (performance.now() - started) / GLIDE_MS);
    const mix = (a, b) => a + (b - a) * t * (2 - t);
    view = { cell: mix(from.cell, target.cell), centre: from.centre.map((v, k) => mix(v, target.centre[k])) };
    paintNumbers(paintBoard(board, view));
    if (t < 1) glide = requestAnimationFrame(frame);
  })();
}

function paintBoard(canvas, { cell, centre }) {
  const ratio = devicePixelRatio, pen = canvas.getContext("2d"), [first, stop] = current();
  const width = (canvas.width = canvas.clientWidth * ratio), height = (canvas.height = canvas.clientHeight * ratio);
  const scale = cell * ratio;
  const visible = ([x, y]) => Math.abs(x - centre[0]) < width / scale / 2 + 2 && Math.abs(y - centre[1]) < height / scale / 2 + 2;
  const squares = (from, to) => {
    const path = new Path2D();
    for (const [x, y] of cells.slice(from, to).filter(visible)) path.rect(x - 0.5, y - 0.5, 1, 1);
    return path;
  };
  const fill = (path, colour, opacity) => {
    Object.assign(pen, { fillStyle: colour, globalAlpha: opacity });
    pen.fill(path);
    pen.globalAlpha = 1;
  };
  pen.fillStyle = paper;
  pen.fillRect(0, 0, width, height);
  pen.setTransform(scale, 0, 0, scale, width / 2 - centre[0] * scale, height / 2 - centre[1] * scale);
  pen.lineCap = pen.lineJoin = "round";
  if (screenshot) {
    pen.imageSmoothingQuality = "high";
    pen.drawImage(photo, ...screenshot.box);
  } else {
    fill(squares(starts.at(-1)), "#8c9196", 1);
    // In the map, arrows are too small to tell apart.
    if (cell < 5) fill(squares(0, starts.at(-1)), INK, 0.5);
    else for (const arrow of steps.keys()) sketch(pen, arrow, visible);
  }
  fill(squares(0, starts[first]), paper, 0.88);
  fill(squares(starts[stop], starts.at(-1)), paper, 0.4);
  // The outline of the next arrows: a wide line, of which only the part outside their cells is kept.
  for (const arrow of range(first, stop)) {
    const inside = squares(starts[arrow], starts[arrow + 1]), outside = new Path2D(inside);
    outside.rect(low[0] - 2, low[1] - 2, high[0] - low[0] + 4, high[1] - low[1] + 4);
    fill(inside, YELLOW, 0.22);
    pen.save();
    pen.clip(outside, "evenodd");
    Object.assign(pen, { strokeStyle: ORANGE, lineWidth: 4 / cell });
    pen.stroke(inside);
    pen.restore();
  }
  return pen;
}

function sketch(pen, arrow, visible) {
  const path = cells.slice(starts[arrow], starts[arrow + 1]);
  if (!path.some(visible)) return;
  const [x, y] = path[0], [dx, dy] = steps[arrow].map((v) => v / Math.hypot(...steps[arrow]));
  if (path.length === 1) path.push([x - 0.36 * dx, y - 0.36 * dy]);
  Object.assign(pen, { strokeStyle: INK, fillStyle: INK, lineWidth: 0.15 });
  pen.beginPath();
  path.forEach((point, i) => {
    const joined = i && point.every((v, axis) => Math.abs(v - path[i - 1][axis]) <= 1);
    pen[joined ? "lineTo" : "moveTo"](...point);
  });
  pen.stroke();
  pen.beginPath();
  for (const [ahead, aside] of [[0.45, 0], [0, 0.27], [0, -0.27]]) {
    pen.lineTo(x + ahead * dx - aside * dy, y + ahead * dy + aside * dx);
  }
  pen.fill();
}

// Each number is a drop that points where its arrow does; each arrow that must wait has a cross.
function paintNumbers(pen) {
  const [first, stop] = current(), radius = Math.min(17, view.cell / 2);
  const atHead = (arrow, paint) => {
    pen.save();
    pen.translate(...head(arrow));
    pen.scale(1 / view.cell, 1 / view.cell);
    paint();
    pen.restore();
  };
  Object.assign(pen, { font: `700 ${1.25 * radius}px system-ui, sans-serif`, textAlign: "center" });
  for (const arrow of range(taps, steps.length)) {
    atHead(arrow, () => {
      const arm = Math.max(2, radius / 2);
      Object.assign(pen, { strokeStyle: ORANGE, lineWidth: arm / 2 });
      pen.stroke(new Path2D(`M${-arm} ${-arm}L${arm} ${arm}M${-arm} ${arm}L${arm} ${-arm}`));
    });
  }
  const colours = (arrow) => (arrow === first ? [RED, "#fff"] : [YELLOW, INK]);
  for (const arrow of range(first, stop)) {
    atHead(arrow, () => {
      pen.rotate(Math.atan2(steps[arrow][1], steps[arrow][0]));
      pen.beginPath();
      pen.arc(0, 0, radius, 0.85, -0.85);
      pen.lineTo(1.5 * radius, 0);
      pen.closePath();
      [pen.fillStyle, pen.strokeStyle] = colours(arrow);
      pen.lineWidth = 1.5;
      pen.fill();
      pen.stroke();
    });
  }
  for (const arrow of range(first, stop)) {
    pen.fillStyle = colours(arrow)[1];
    atHead(arrow, () => pen.fillText(arrow - first + 1, 0, 0.45 * radius));
  }
}

function paintMap({ cell, centre }) {
  const whole = wholeView($("map")), pen = paintBoard($("map"), whole);
  const width = board.clientWidth / cell, height = board.clientHeight / cell;
  for (const [colour, pixels] of [["#fff", 4], [RED, 2]]) {
    Object.assign(pen, { strokeStyle: colour, lineWidth: pixels / whole.cell });
    pen.strokeRect(centre[0] - width / 2, centre[1] - height / 2, width, height);
  }
}

function start() {
  $("seek").max = taps;
  $("advice").textContent = answer.advice;
  $("next").onclick = () => go(batch + 1);
  $("back").onclick = () => go(batch - 1);
  $("size").onclick = () => {
    batchSize = BATCH_SIZES[(BATCH_SIZES.indexOf(batchSize) + 1) % BATCH_SIZES.length];
    resumeAt(stops[batch]);
  };
  $("seek").oninput = () => show(stops.findLastIndex((done) => done <= $("seek").valueAsNumber));
  $("seek").onchange = remember;
  // A step that was not meant would skip taps, so only a tap or a sideways swipe that began here counts.
  let down = null;
  addEventListener("pointerdown", (event) => {
    down = event.target === board && event.isPrimary && event.button === 0 ? event : null;
  });
  board.onpointerup = (up) => {
    if (!down) return;
    const across = up.clientX - down.clientX, upright = Math.abs(up.clientY - down.clientY);
    down = null;
    if (upright > Math.max(SWIPE_PIXELS, Math.abs(across))) return;
    const backwards = Math.abs(across) > SWIPE_PIXELS ? across > 0 : up.offsetX < board.clientWidth / 3;
    go(batch + (backwards ? -1 : 1));
  };
  onkeydown = (event) => {
    const space = event.target.tagName === "BUTTON" ? undefined : 1;
    const move = { ArrowRight: 1, ArrowDown: 1, " ": space, ArrowLeft: -1, ArrowUp: -1, Home: -taps, End: taps }[event.key];
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    go(batch + move);
  };
  onresize = () => resumeAt(stops[batch]);
  resumeAt(clamp(parseInt(location.hash.slice(1), 10) || 0, 0, taps));
}

if (screenshot) Object.assign(photo, { onload: start, src: screenshot.url });
else start();
