// The document review page. It sends the reviewer's selection and action; the server computes what is redacted.
import { MIN_SUBMIT_INTERVAL_MS, showError, enqueueTask, refreshPage } from "./workbench.js";

const form = document.getElementById("decision-form");
const UNDECIDED_SELECTOR = ".annotation.suggested, .annotation.asked";
let selectedKey = null;
let previousPress = {};

// Elements are in reading order. An annotation that spans two pages has an element on both.
const queryAll = (selector) => [...document.querySelectorAll(selector)];
const findAnnotationElements = (key) => queryAll(".annotation").filter((annotation) => annotation.dataset.annotation === key);
const getPreviewedTerm = () => document.getElementById("term-hits").dataset.term;

function selectAnnotation(annotation, scroll = true) {
  selectedKey = annotation?.dataset.annotation;
  for (const element of queryAll(".annotation")) element.classList.toggle("current", element.dataset.annotation === selectedKey);
  document.getElementById("selection").textContent = annotation?.querySelector("title").textContent ?? "Click a sentence, or drag over words.";
  if (scroll) annotation?.scrollIntoView({ block: "nearest" });
}

function findNextAnnotation(selector, step) {
  const ordered = step > 0 ? queryAll(".annotation") : queryAll(".annotation").reverse();
  const following = ordered.slice(ordered.findLastIndex((annotation) => annotation.dataset.annotation === selectedKey) + 1);
  return [...following, ...ordered].find((annotation) => annotation.matches(selector) && annotation.dataset.annotation !== selectedKey);
}

async function submitDecision(fields, advances) {
  const body = new URLSearchParams(new FormData(form));
  const selection = { annotation: selectedKey ?? "", shown_state: findAnnotationElements(selectedKey)[0]?.dataset.state ?? "" };
  for (const [name, value] of Object.entries({ ...selection, previewed_term: getPreviewedTerm(), ...fields })) body.set(name, value);
  const isAccepted = await refreshPage(form.action, { method: "POST", body });
  if (!isAccepted) {
    // A rejection can mean that a colleague has decided in the meantime, so show the current state with the message.
    const message = document.getElementById("error").textContent;
    await refreshPage(form.action);
    showError(message);
  }
  const isAdvancing = isAccepted && advances && !getPreviewedTerm();
  selectAnnotation((isAdvancing && findNextAnnotation(UNDECIDED_SELECTOR, 1)) || findAnnotationElements(selectedKey)[0], isAdvancing);
  if (fields.action_name === "preview-term" || getPreviewedTerm()) document.getElementById("term-hits").scrollIntoView({ block: "nearest" });
}

// A double press would decide on the next suggestion unseen, release a document that was just withheld, or undo twice.
function isDoublePress({ submitter: { dataset } }) {
  const now = Date.now();
  const isRepeated = dataset.key === previousPress.key && now - previousPress.time < MIN_SUBMIT_INTERVAL_MS;
  if (!isRepeated) previousPress = { key: dataset.key, time: now };
  return isRepeated && ("advances" in dataset || ["u", "w"].includes(dataset.key));
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (isDoublePress(event)) return;
  const { value, dataset } = event.submitter;
  // A term is applied only once its hits are on screen: the first Enter shows them, and the second redacts them.
  const previewedTerm = getPreviewedTerm();
  if (value === "preview-term" && (!previewedTerm || form.elements.term.value.trim() !== previewedTerm)) {
    enqueueTask(() => submitDecision({ action_name: value }, false));
    return;
  }
  const isTerm = value === "term" || value === "preview-term";
  if (isTerm) form.elements.term.value = "";
  document.activeElement.blur();
  enqueueTask(() => submitDecision(isTerm ? { action_name: "term", term: previewedTerm } : { action_name: value }, "advances" in dataset));
});

form.addEventListener("change", (event) => event.target.matches("select") && event.target.blur());

for (const button of document.querySelectorAll("[data-step]")) {
  const selector = "any" in button.dataset ? ".annotation" : UNDECIDED_SELECTOR;
  const moveSelection = () =>
    selectAnnotation(findNextAnnotation(selector, Number(button.dataset.step)) ?? findAnnotationElements(selectedKey)[0]);
  button.addEventListener("click", () => enqueueTask(moveSelection));
}

document.getElementById("pages").addEventListener("pointerdown", (downEvent) => {
  const overlay = downEvent.target.closest("svg");
  if (!overlay || downEvent.button) return;
  const outline = document.createElementNS(overlay.namespaceURI, "rect");
  const getPosition = ({ clientX, clientY }) => {
    const bounds = overlay.getBoundingClientRect(), clampToUnit = (share) => Math.min(1, Math.max(0, share));
    return [clampToUnit((clientX - bounds.left) / bounds.width), clampToUnit((clientY - bounds.top) / bounds.height)];
  };
  const [fromX, fromY] = getPosition(downEvent);
  let box = null;
  outline.setAttribute("class", "dragged");
  overlay.setPointerCapture(downEvent.pointerId);
  overlay.onpointermove = (moveEvent) => {
    if (!box && Math.hypot(moveEvent.clientX - downEvent.clientX, moveEvent.clientY - downEvent.clientY) < 5) return;
    const [x, y] = getPosition(moveEvent);
    // The server clips the box to the page. The margin gives a perfectly straight drag an area.
    box = [Math.min(fromX, x) - 1e-4, Math.min(fromY, y) - 1e-4, Math.max(fromX, x) + 1e-4, Math.max(fromY, y) + 1e-4];
    const shape = { x: box[0], y: box[1], width: box[2] - box[0], height: box[3] - box[1] };
    for (const [name, share] of Object.entries(shape)) outline.setAttribute(name, `${100 * share}%`);
    overlay.append(outline);
  };
  overlay.onpointerup = () => {
    overlay.onpointermove = overlay.onpointerup = null;
    outline.remove();
    showError("");
    if (box) enqueueTask(() => submitDecision({ action_name: form.elements.tool.value, page: overlay.dataset.page, box: box.join(" ") }, false));
    else enqueueTask(() => selectAnnotation(downEvent.target.closest(".annotation"), false));
  };
});

selectAnnotation(findAnnotationElements(new URLSearchParams(location.search).get("annotation"))[0] ?? document.querySelector(UNDECIDED_SELECTOR));
