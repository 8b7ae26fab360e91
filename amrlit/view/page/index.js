import { element, post } from "./common.js";

const byId = (id) => document.getElementById(id);
const rows = byId("steps").querySelector("tbody").rows;
const overlap = (a, b) => Boolean(a && b) && a[0] < b[1] && b[0] < a[1];

let nodes = []; // { group, tokens } for each node in the picture
let latest = 0; // a reply to any earlier request is stale

byId("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const request = ++latest;
  byId("message").textContent = "Parsing…";
  try {
    const reply = await post("explain", JSON.stringify({ sentence: byId("sentence").value }));
    if (request === latest) show(reply);
  } catch (error) {
    if (request !== latest) return;
    byId("result").hidden = true;
    byId("message").textContent = error.message;
  }
});
byId("back").addEventListener("click", () => goTo(byId("slider").valueAsNumber - 1));
byId("next").addEventListener("click", () => goTo(byId("slider").valueAsNumber + 1));
byId("slider").addEventListener("input", () => goTo(byId("slider").valueAsNumber));

function show({ parse, penman, svg, steps, notes }) {
  byId("result").hidden = false;
  byId("message").textContent = notes.join(" ");
  byId("penman").textContent = penman;
  showWords(parse.tokens);
  showGraph(svg, parse.nodes);
  showSteps(steps);
}

function showWords(tokens) {
  byId("words").replaceChildren();
  tokens.forEach((token, n) => {
    const word = element("bdi", {}, token);
    onPointing(word, () => light([n, n + 1], (node) => overlap(node.tokens, [n, n + 1])));
    byId("words").append(word, " ");
  });
}

function showGraph(svg, described) {
  nodes = [];
  byId("graph").replaceChildren();
  if (!svg) return;
  const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  byId("graph").append(picture);
  // A wide picture shrinks to fit, but only so far as it stays legible; then it scrolls.
  picture.style.minWidth = `${0.6 * parseFloat(picture.getAttribute("width"))}pt`;
  nodes = described.map(({ tokens }, n) => ({ group: picture.querySelector(`.node-${n}`), tokens }));
  for (const node of nodes) {
    node.group.setAttribute("tabindex", "0");
    onPointing(node.group, () => light(node.tokens, (other) => other === node));
  }
}

function showSteps(steps) {
  byId("actions").hidden = steps.length === 0;
  if (steps.length === 0) return;
  const names = ["stack", "deque", "buffer"].filter((name) => name in steps[0].piles);
  const head = ["action", ...names].map((name) => element("th", { className: name }, name));
  head.push(element("th", {}, "concept or relation"));
  byId("steps").querySelector("thead").replaceChildren(element("tr", {}, ...head));
  byId("steps").querySelector("tbody").replaceChildren(
    ...steps.map((step, n) =>
      element(
        "tr",
        { onclick: () => goTo(n) },
        element("td", { className: "action" }, step.action),
        ...names.map((name) => pileCell(name, step.piles[name])),
        element("td", { className: "made" }, step.made),
      ),
    ),
  );
  byId("slider").max = steps.length - 1;
  goTo(0);
}

function pileCell(name, { items, more }) {
  const shown = items.map(({ text, concept, tokens }) => {
    const item = element("bdi", { className: concept ? "concept" : "word" }, text);
    onPointing(item, () => light(tokens, (node) => overlap(node.tokens, tokens)));
    return item;
  });
  if (more) shown.push("…");
  if (name === "stack") shown.reverse();
  return element("td", { className: name }, ...shown.flatMap((item) => [item, " "]));
}

function goTo(step) {
  const last = rows.length - 1;
  byId("slider").value = step;
  byId("position").textContent = `${step} of ${last}`;
  byId("back").disabled = step === 0;
  byId("next").disabled = step === last;
  for (const [n, row] of [...rows].entries()) {
    row.className = n === step ? "current" : n > step ? "later" : "";
  }
  byId("steps").scrollTop = rows[step].offsetTop - byId("steps").clientHeight / 2;
}

/** Lights the words of a span and the nodes that pass a test, and no others. */
function light(span, test) {
  for (const [n, word] of [...byId("words").children].entries()) {
    word.classList.toggle("lit", overlap(span, [n, n + 1]));
  }
  for (const node of nodes) node.group.classList.toggle("lit", test(node));
}

function onPointing(target, enter) {
  const leave = () => light(null, () => false);
  for (const type of ["mouseenter", "focus"]) target.addEventListener(type, enter);
  for (const type of ["mouseleave", "blur"]) target.addEventListener(type, leave);
}
