// Figures on a web page. Their positions are kept in session storage, and can be copied as a link.

const COPY_STATUS_TIMEOUT_MS = 2500;
const SAVE_DELAY_MS = 200;

// A position that is missing or out of range is replaced by the control's start.
function validatePositions(candidates, controls) {
  return Object.fromEntries(
    Object.entries(controls).map(([name, control]) => {
      const position = Number.parseFloat(candidates[name]);
      if (!(position >= control.low && position <= control.high)) return [name, control.start];
      return [name, control.continuous ? position : snapToStep(control, position)];
    }),
  );
}

// The query parameters "FIGURE_ID.NAME" by NAME, or null if there are none.
function readLinkParameters(id) {
  const entries = [...new URLSearchParams(location.search)]
    .filter(([key]) => key.startsWith(`${id}.`))
    .map(([key, value]) => [key.slice(id.length + 1), value]);
  return entries.length ? Object.fromEntries(entries) : null;
}

const getStorageKey = (id) => `course-figure:v1:${location.pathname}#${id}`;

function savePositions(id, positions) {
  try {
    sessionStorage.setItem(getStorageKey(id), JSON.stringify({ link: readLinkParameters(id), positions }));
  } catch {
    // Storage is blocked or full. The figure works without it.
  }
}

// Saving is deferred, because a write in every frame would slow a drag.
const unsavedStores = new Map();
function saveChanges() {
  unsavedStores.forEach((store, id) => savePositions(id, store.getPositions()));
  unsavedStores.clear();
}
const scheduleSave = debounce(saveChanges, SAVE_DELAY_MS);
addEventListener("pagehide", saveChanges);

function readSavedState(id) {
  try {
    return JSON.parse(sessionStorage.getItem(getStorageKey(id)));
  } catch {
    return null;
  }
}

// A link takes precedence when it is followed. After a reload or Back, changes made since then do.
function loadPositions(id) {
  const link = readLinkParameters(id);
  const saved = readSavedState(id);
  const isNewNavigation = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if (link && (isNewNavigation || JSON.stringify(link) !== JSON.stringify(saved?.link))) return link;
  return saved?.positions ?? {};
}

async function copyLink(id, positions, button) {
  const link = new URL(location);
  link.search = new URLSearchParams(Object.entries(positions).map(([name, position]) => [`${id}.${name}`, position]));
  link.hash = id;
  history.replaceState(history.state, "", link);
  savePositions(id, positions);
  try {
    await navigator.clipboard.writeText(link);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Link is in the address bar";
  }
  button.toggleAttribute("data-status", true);
  setTimeout(() => {
    button.textContent = "Copy link";
    button.removeAttribute("data-status");
  }, COPY_STATUS_TIMEOUT_MS);
}

const storesByFigure = new WeakMap();

// Moves the controls named in `positions`, which the inputs would round, and resets the others.
function setFigurePositions(figure, positions) {
  initialiseFigure(figure);
  figure.querySelector("[data-action=reset]").click(); // also stops any playback
  storesByFigure.get(figure).setPositions(validatePositions(positions, readSpec(figure).controls));
}

// `computeFrame` supplies the frames of an untraced figure. `restore: false` ignores links and storage.
function initialiseFigure(figure, { computeFrame, restore = true } = {}) {
  if (figure.classList.contains("live-ready")) return;
  const { id } = figure;
  const spec = readSpec(figure);
  function handleChange() {
    unsavedStores.set(id, store);
    scheduleSave();
  }
  const store = bindInputs(figure, spec, { computeFrame, handleChange });
  storesByFigure.set(figure, store);
  if (restore) store.restorePositions(validatePositions(loadPositions(id), spec.controls));
  if (!restore || readLinkParameters(id)) handleChange();
  const button = figure.querySelector("[data-action=link]");
  button.addEventListener("click", () => copyLink(id, store.getPositions(), button));
}

function initialiseAllFigures() {
  for (const figure of document.querySelectorAll("figure.live")) initialiseFigure(figure);
}

window.liveFigures = { initialise: initialiseFigure, setPositions: setFigurePositions };
if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", initialiseAllFigures);
else initialiseAllFigures();
