// Shared by all pages: keyboard shortcuts, and forms that refresh part of the page.

const isTextControl = (element) => element.matches("textarea, select, input:not([type=radio])");

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") event.target.blur();
  if (event.ctrlKey || event.metaKey || event.altKey || isTextControl(event.target)) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  // Key auto-repeat must not submit answers to questions that the user has not seen.
  if (!control || (event.repeat && control.type === "submit")) return;
  event.preventDefault();
  if (isTextControl(control)) control.focus();
  else control.click();
});

// The second click of a double click would answer a question that the user has not seen.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")?.type === "submit") event.preventDefault();
});

// After a submission, the submit buttons are disabled until the next page has loaded and this interval has passed.
// Otherwise a second key press would answer twice, or answer the next question unseen.
export const MIN_SUBMIT_INTERVAL_MS = 400;
const submitButtons = document.querySelectorAll("form[method=post] button:enabled");
const setSubmitDisabled = (isDisabled) => submitButtons.forEach((button) => (button.disabled = isDisabled));

document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  sessionStorage.submittedAt = Date.now();
  // A disabled button's value would be left out of the form data, so wait until that is collected.
  event.target.addEventListener("formdata", () => setSubmitDisabled(true), { once: true });
});

const remainingMs = Number(sessionStorage.submittedAt) + MIN_SUBMIT_INTERVAL_MS - Date.now();
if (remainingMs > 0) {
  setSubmitDisabled(true);
  setTimeout(setSubmitDisabled, Math.min(remainingMs, MIN_SUBMIT_INTERVAL_MS), false);
}
addEventListener("pageshow", (event) => event.persisted && setSubmitDisabled(false));

export function showError(message) {
  const errorElement = document.getElementById("error");
  errorElement.textContent = message;
  errorElement.hidden = !message;
}

let queue = Promise.resolve();

// Run tasks sequentially, so that each rapid key press acts on the result of the previous one.
export function enqueueTask(task) {
  queue = queue.then(task).catch(() => showError("The workbench is not responding. Is it still running?"));
}

// Fetch `url` and replace the elements marked data-live. Return whether the request succeeded.
export async function refreshPage(url, options) {
  const response = await fetch(url, options);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  showError(response.ok ? "" : (page.getElementById("cause") ?? page.body).textContent);
  if (!response.ok) return false;
  for (const element of page.querySelectorAll("[data-live]")) document.getElementById(element.id)?.replaceWith(element);
  history.replaceState(null, "", response.url);
  return true;
}

for (const form of document.querySelectorAll("form[data-instant]")) {
  const updateResults = () => enqueueTask(() => refreshPage(`?${new URLSearchParams(new FormData(form))}`));
  form.addEventListener("input", updateResults);
  form.addEventListener("submit", (event) => event.preventDefault());
}

for (const input of document.querySelectorAll("[data-suggestions-url]")) {
  const updateSuggestions = async () => {
    const response = await fetch(`${input.dataset.suggestionsUrl}?${new URLSearchParams({ name: input.value })}`);
    input.list.replaceChildren(...(await response.json()).map((name) => new Option(name, name)));
  };
  input.addEventListener("input", () => enqueueTask(updateSuggestions));
}

const deferredElement = document.querySelector("[data-deferred-url]");
if (deferredElement) enqueueTask(() => refreshPage(deferredElement.dataset.deferredUrl));

// Copy the text selected in a quote's context into the span form. Offsets count code points, as Python does.
const context = document.querySelector("[data-offset]");
document.addEventListener("selectionchange", () => {
  const form = document.getElementById("span"), selection = getSelection();
  if (!form || selection.isCollapsed || !context.contains(selection.getRangeAt(0).commonAncestorContainer)) return;
  const range = selection.getRangeAt(0), before = new Range();
  before.setStart(context, 0);
  before.setEnd(range.startContainer, range.startOffset);
  form.elements.start.value = Number(context.dataset.offset) + [...before.toString()].length;
  form.elements.words.value = range.toString();
});

// A quote that is taller than its container is shown from its beginning.
const quote = document.getElementById("quote");
quote?.scrollIntoView({ block: quote.offsetHeight > innerHeight / 3 ? "start" : "nearest" });
