// Charts of one value per second, as SVG. A shape is a function from scales to elements.
import { fill, h, svg } from "../lib/dom.js";
import { short, timeOfDay } from "../lib/format.js";

/** In rem, since type grows with the screen. */
const MARGIN = { left: 3.2, right: 0.4, top: 0.6, bottom: 1.6, timeLabel: 6, level: 2.4 };
const TICK_SECONDS = [10, 20, 30, 60, 120, 300, 600];

/** A round, whole step that covers `top` in about `count` steps. */
function roundStep(top, count) {
  const rough = Math.max(1, top / count);
  const power = 10 ** Math.floor(Math.log10(rough));
  return [1, 2, 2.5, 5, 10]
    .map((times) => times * power)
    .find((step) => step >= rough && Number.isInteger(step));
}

function axes({ from, seconds }, { x, y, step, steps, rem }) {
  const marks = [];
  for (let level = 0; level <= steps; level++) {
    const at = y(level * step);
    marks.push(svg("line", { x1: x(0), x2: x(seconds), y1: at, y2: at }));
    marks.push(svg("text", { class: "level", x: x(0) - rem / 2, y: at }, short(level * step)));
  }
  const every = TICK_SECONDS.find((gap) => x(gap) - x(0) >= MARGIN.timeLabel * rem) ?? seconds;
  for (let second = 0; x(second) < x(seconds) - 2 * rem; second++) {
    if ((from / 1000 + second) % every === 0) {
      marks.push(
        svg(
          "text",
          { class: "when", x: x(second), y: y(0) + 1.3 * rem },
          timeOfDay(from + second * 1000),
        ),
      );
    }
  }
  return marks;
}

/** `onPoint` hears the index of the second under the pointer, or null. */
export function chart(label, signal, onResize, onPoint) {
  const canvas = svg("svg", { role: "img", "aria-label": label });
  let secondAt = () => null;
  const node = h(
    "div",
    {
      class: "chart",
      onpointermove: (event) => onPoint(secondAt(event.offsetX)),
      onpointerleave: () => onPoint(null),
    },
    canvas,
  );
  const observer = new ResizeObserver(onResize);
  observer.observe(node);
  signal.addEventListener("abort", () => observer.disconnect());

  function draw(frame, top, shape) {
    const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    const width = node.clientWidth - (MARGIN.left + MARGIN.right) * rem;
    const height = node.clientHeight - (MARGIN.top + MARGIN.bottom) * rem;
    if (width <= 0 || height <= 0) return;
    const step = roundStep(top, Math.min(5, Math.ceil(height / rem / MARGIN.level)));
    const steps = Math.max(1, Math.ceil(top / step));
    const x = (second) => MARGIN.left * rem + (width * second) / frame.seconds;
    const y = (value) => MARGIN.top * rem + height * (1 - value / (step * steps));
    secondAt = (offset) => {
      const second = Math.floor(((offset - x(0)) / width) * frame.seconds);
      return second >= 0 && second < frame.seconds ? second : null;
    };
    fill(
      canvas,
      axes(frame, { x, y, step, steps, rem }),
      frame.pointed !== null &&
        svg("rect", {
          class: "pointed",
          x: x(frame.pointed),
          y: y(step * steps),
          width: x(1) - x(0),
          height,
        }),
      shape(x, y),
    );
  }
  return { node, draw };
}

/** `bands` is a list of `[name, values]`, bottom first. */
export function stackedBars(bands) {
  return (x, y) => {
    const slot = x(1) - x(0);
    const width = slot > 5 ? slot * 0.8 : slot;
    const below = [];
    return bands.map(([name, values]) => {
      const bars = values.map((value, at) => {
        const base = below[at] ?? 0;
        below[at] = base + value;
        return value
          ? `M${x(at) + (slot - width) / 2} ${y(base)}V${y(base + value)}h${width}V${y(base)}z`
          : "";
      });
      return svg("path", { class: `bars ${name}`, d: bars.join("") });
    });
  };
}

/** Values may begin with nulls, which are left blank. */
export function area(values) {
  return (x, y) => {
    const first = values.findIndex((value) => value !== null);
    if (first < 0) return [];
    const line = values
      .slice(first)
      .map((value, at) => `${x(first + at + 1)} ${y(value)}`)
      .join("L");
    return [
      svg("path", { class: "area", d: `M${x(first + 1)} ${y(0)}L${line}V${y(0)}z` }),
      svg("path", { class: "line", d: `M${line}` }),
      svg("circle", { class: "tip", cx: x(values.length), cy: y(values.at(-1)), r: 4 }),
    ];
  };
}
