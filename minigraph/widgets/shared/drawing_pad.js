// A square to draw in with a mouse, a pen, a finger or the arrow keys.
// Its value is a list of strokes, each a list of [x, y] from 0 to 1.

const PAD_PIXELS = 448;
const KEY_STEP = 0.04;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function DrawingPad({ label }, setValue) {
  const canvas = element("canvas", { width: PAD_PIXELS, height: PAD_PIXELS, tabIndex: 0 });
  const help = "Arrow keys move the pen. Space lowers or lifts it.";
  canvas.setAttribute("role", "application");
  canvas.setAttribute("aria-label", `${label}. ${help}`);
  const context = canvas.getContext("2d");
  let strokes = [];
  let pen = [0.5, 0.2];
  let heldBy = null; // The id of the pointer that is drawing, or "keyboard".

  function paint() {
    context.reset();
    context.scale(PAD_PIXELS, PAD_PIXELS);
    Object.assign(context, { lineWidth: 0.06, lineCap: "round", lineJoin: "round" });
    for (const stroke of strokes) {
      context.beginPath();
      context.moveTo(...stroke[0]);
      for (const point of stroke) context.lineTo(...point);
      context.stroke();
    }
    if (canvas.matches(":focus-visible")) {
      Object.assign(context, { lineWidth: 0.012, strokeStyle: "#c25100" });
      context.beginPath();
      context.arc(...pen, 0.04, 0, 2 * Math.PI);
      context.stroke();
    }
  }

  function movePen(point) {
    pen = point.map((share) => Number(Math.min(Math.max(share, 0), 1).toFixed(3)));
    if (heldBy !== null) setValue([...strokes.slice(0, -1), [...strokes.at(-1), pen]]);
    paint();
  }

  function lowerPen(holder, point) {
    heldBy = null;
    movePen(point);
    setValue([...strokes, [pen]]);
    heldBy = holder;
  }

  function liftPen() {
    heldBy = null;
    paint();
  }

  const place = (event) => [event.offsetX / canvas.clientWidth, event.offsetY / canvas.clientHeight];
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    canvas.setPointerCapture(event.pointerId);
    lowerPen(event.pointerId, place(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerId === heldBy) movePen(place(event));
  });
  canvas.addEventListener("lostpointercapture", liftPen);
  canvas.addEventListener("blur", () => (heldBy === "keyboard" ? liftPen() : paint()));
  canvas.addEventListener("focus", paint);
  canvas.addEventListener("keydown", (event) => {
    if (event.key in ARROWS) movePen(pen.map((share, i) => share + KEY_STEP * ARROWS[event.key][i]));
    else if (event.key !== " ") return;
    else if (heldBy === null) lowerPen("keyboard", pen);
    else liftPen();
    event.preventDefault();
  });

  const clear = button("Clear", () => setValue([]));
  return {
    node: element("div", { className: "minigraph-pad" }, canvas, clear, element("small", {}, help)),
    show(value) {
      strokes = value;
      if (!strokes.length) heldBy = null;
      paint();
    },
  };
}
