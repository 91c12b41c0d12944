// The behaviour that every host of a figure shares. `store` gets and sets the controls' positions.

const ANNOUNCEMENT_DELAY_MS = 600;

// Calls `callback` once there has been no call for `delayMs`. A call costs less than restarting a timer would.
function debounce(callback, delayMs) {
  let deadline = null;
  function checkDeadline() {
    if (performance.now() < deadline) return setTimeout(checkDeadline, deadline - performance.now());
    deadline = null;
    callback();
  }
  return () => {
    if (deadline === null) setTimeout(checkDeadline, delayMs);
    deadline = performance.now() + delayMs;
  };
}

// A readout that rewraps would shift the sliders below it, so at a given width its box never shrinks.
function trackBoxHeight(readouts) {
  const box = readouts.parentElement;
  let [width, height] = [0, 0];
  new ResizeObserver(([{ borderBoxSize: [size] }]) => {
    height = Math.max(size.inlineSize === width ? height : 0, size.blockSize);
    width = size.inlineSize;
    requestAnimationFrame(() => {
      box.style.setProperty("--live-height", `${height}px`);
      box.classList.toggle("live-measured", height > 0);
    });
  }).observe(readouts);
}

// The host calls the returned `scheduleFrame` whenever a position has changed.
function initialiseStage(root, spec, store, computeFrame) {
  const drawFrame = createRenderer(root, spec, computeFrame);
  let previousPositions = store.getPositions();
  let isScheduled = false;

  // A choice applies its preset, and selects its empty option once the sliders no longer match that.
  function synchroniseChoices() {
    const positions = store.getPositions();
    for (const [name, { sets }] of Object.entries(spec.controls)) {
      const preset = sets[positions[name]] ?? {};
      if (Object.entries(preset).every(([other, position]) => Math.abs(positions[other] - position) < 1e-9)) continue;
      const emptyIndex = sets.findIndex((values) => !Object.keys(values).length);
      if (positions[name] !== previousPositions[name]) store.setPositions(preset);
      else if (emptyIndex >= 0) store.setPositions({ [name]: emptyIndex });
    }
  }

  // Debounced, so that a screen reader announces the final values only.
  const announceReadouts = debounce(() => {
    const texts = [...root.querySelectorAll(".live-readouts > *")].map((readout) => readout.textContent);
    root.querySelector(".live-announcement").textContent = texts.join("; ");
  }, ANNOUNCEMENT_DELAY_MS);

  function updateFigure() {
    synchroniseChoices();
    isScheduled = false;
    previousPositions = store.getPositions();
    drawFrame(previousPositions);
    announceReadouts();
  }

  root.querySelectorAll(".live-readouts").forEach(trackBoxHeight);
  enablePanelSelection(root);
  root.querySelectorAll(".live-plot > svg").forEach((panel) => enableDragging(panel, spec.controls, store));
  enableButtons(root, spec, store);
  return {
    scheduleFrame() {
      if (!isScheduled) requestAnimationFrame(updateFigure);
      isScheduled = true;
    },
    ignoreChoiceChanges: () => (previousPositions = store.getPositions()),
  };
}
