// Replays recorded frames. It knows none of the rules.
(async () => {
  const $ = (id) => document.getElementById(id);
  const { count, steps, quantum } = facts;
  const last = steps.length - 1;

  const text = atob(packed), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(stream).arrayBuffer();
  let used = 0;
  const take = (Type, length) => {
    const part = new Type(buffer, used, length);
    used += part.byteLength;
    return part;
  };
  const origins = take(Float64Array, 2 * count), radii = take(Float32Array, count);
  const moves = take({ 1: Int8Array, 2: Int16Array, 4: Int32Array }[facts.moveBytes], 2 * count * last);
  const colours = take(Uint8Array, count * steps.length);

  const canvas = $("box"), pen = canvas.getContext("2d"), offsets = new Int32Array(2 * count);
  const fills = facts.palette.map((rgb) => `rgb(${rgb})`);
  const inks = new Uint32Array(Uint8Array.from(facts.palette.flatMap((rgb) => [...rgb, 255])).buffer);
  const place = (cell, axis) => origins[2 * cell + axis] + offsets[2 * cell + axis] * quantum;
  const colour = (cell) => colours[cell * steps.length + frame];
  const SPECK = 2.5; // pixels of radius; smaller discs are set pixel by pixel, which is many times faster
  let frame = 0, playing = false, chosen = -1, scale = 1, specks, due = 0, shownAt = [];

  function seek(target) {
    const from = Math.min(frame, target), to = Math.max(frame, target), sign = Math.sign(target - frame);
    for (let i = 0; i < 2 * count; i++) for (let f = from; f < to; f++) offsets[i] += sign * moves[i * last + f];
    $("seek").value = frame = target;
    draw();
  }

  function circle(cell, extra) {
    pen.beginPath();
    pen.arc(place(cell, 0) * scale, canvas.height - place(cell, 1) * scale, radii[cell] * scale + extra, 0, 2 * Math.PI);
  }

  function drawSpecks() {
    const { width, height } = canvas, pixels = new Uint32Array(specks.data.buffer).fill(0);
    for (let cell = 0; cell < count; cell++) {
      const r = Math.max(radii[cell] * scale, 0.71);
      if (r >= SPECK) continue;
      const x = place(cell, 0) * scale - 0.5, y = height - place(cell, 1) * scale - 0.5, ink = inks[colour(cell)];
      for (let v = Math.max(Math.ceil(y - r), 0); v <= y + r && v < height; v++)
        for (let u = Math.max(Math.ceil(x - r), 0); u <= x + r && u < width; u++)
          if ((u - x) * (u - x) + (v - y) * (v - y) <= r * r) pixels[v * width + u] = ink;
    }
    pen.putImageData(specks, 0, 0);
  }

  function draw() {
    drawSpecks();
    fills.forEach((fill, shade) => {
      pen.fillStyle = fill;
      for (let cell = 0; cell < count; cell++) {
        if (radii[cell] * scale < SPECK || colour(cell) !== shade) continue;
        circle(cell, 0);
        pen.fill();
      }
    });
    $("time").textContent = `${(steps[frame] / facts.rate).toFixed(2)} s, step ${steps[frame]} of ${steps[last]}`;
    if (chosen < 0) return;
    pen.strokeStyle = "#fff";
    pen.lineWidth = 2 * devicePixelRatio;
    circle(chosen, 3 * devicePixelRatio);
    pen.stroke();
    const digits = Math.max(Math.floor(-Math.log10(quantum)), 0);
    const [x, y] = [0, 1].map((axis) => place(chosen, axis).toFixed(digits));
    $("cell").textContent = `Cell ${chosen} at (${x}, ${y}), ${facts.names[colour(chosen)]}`;
  }

  function fit() {
    const stage = $("stage");
    scale = devicePixelRatio * Math.min(stage.clientWidth / facts.width, stage.clientHeight / facts.height);
    for (const side of ["width", "height"]) {
      canvas[side] = Math.max(Math.round(facts[side] * scale), 1);
      canvas.style[side] = `${canvas[side] / devicePixelRatio}px`;
    }
    specks = pen.createImageData(canvas.width, canvas.height);
    draw();
  }

  function play(on) {
    if (on && frame === last) seek(0);
    playing = on && last > 0;
    shownAt = [];
    $("play").textContent = playing ? "Pause" : "Play";
    $("rate").textContent = playing ? "" : "paused";
  }

  function tick(now) {
    requestAnimationFrame(tick);
    if (!playing || now < due) return;
    const period = 1000 / facts.rate;
    due = (now - due > period ? now : due) + period; // after a stall, go on rather than catch up
    seek(frame + 1);
    shownAt = [...shownAt.slice(-2 * facts.rate), now];
    if (shownAt.length > 1)
      $("rate").textContent = `${((1000 * (shownAt.length - 1)) / (now - shownAt[0])).toFixed(1)} frames/s`;
    if (frame === last) play(false);
  }

  canvas.onclick = (event) => {
    const perPixel = devicePixelRatio / scale;
    const x = event.offsetX * perPixel, y = (canvas.clientHeight - event.offsetY) * perPixel;
    let nearest = 12 * perPixel; // a finger may miss a small cell
    for (let cell = 0; cell < count; cell++) {
      const gap = Math.hypot(place(cell, 0) - x, place(cell, 1) - y) - radii[cell];
      if (gap < nearest) [nearest, chosen] = [gap, cell];
    }
    draw();
  };
  $("play").onclick = () => play(!playing);
  $("seek").max = last;
  $("seek").oninput = (event) => {
    play(false);
    seek(Number(event.target.value));
  };
  const toggles = (event) => event.key === " " || event.key === "Escape";
  addEventListener("keydown", (event) => {
    if (!toggles(event)) return;
    event.preventDefault();
    if (!event.repeat) play(!playing);
  });
  addEventListener("keyup", (event) => toggles(event) && event.preventDefault()); // or space presses the button too
  if (steps[1] - steps[0] > 1) $("lapse").textContent = `time-lapse: ${steps[1] - steps[0]} steps a frame`;
  fit();
  new ResizeObserver(fit).observe($("stage"));
  play(true);
  requestAnimationFrame(tick);
})();
