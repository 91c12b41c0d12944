// Binds a figure's native inputs to its drawing.

function readSpec(figure) {
  return JSON.parse(figure.querySelector("script").textContent);
}

function showPosition(input, { names, decimals }, position) {
  if (input.type === "checkbox") input.checked = Boolean(position);
  // Assigning a value makes Chrome's autofill lay out every form control on the page.
  else if (Number(input.value) !== position) input.value = position;
  if (input.type !== "range") return;
  const text = names[position] ?? formatNumber(position, `.${decimals}f`);
  setText(input.parentElement.previousElementSibling.firstChild, text);
  input.setAttribute("aria-valuetext", text);
}

// Returns the store of positions. `handleChange(changes)` is called after each update that changes one.
function bindInputs(figure, spec, { computeFrame, handleChange }) {
  const inputs = Object.fromEntries([...figure.querySelectorAll("input, select")].map((input) => [input.name, input]));
  // Stored separately from the inputs, which would round a button's exact values to their steps.
  const positions = getStartPositions(spec.controls);
  const updateInput = (name) => showPosition(inputs[name], spec.controls[name], positions[name]);
  const store = {
    getPositions: () => ({ ...positions }),
    setPositions(requested) {
      const changes = Object.fromEntries(Object.entries(requested).filter(([name, value]) => positions[name] !== value));
      if (!Object.keys(changes).length) return;
      Object.assign(positions, changes);
      Object.keys(changes).forEach(updateInput);
      scheduleFrame();
      handleChange(changes);
    },
    // For a complete saved state, which a choice's preset must not overwrite.
    restorePositions(saved) {
      store.setPositions(saved);
      ignoreChoiceChanges();
    },
  };
  const { scheduleFrame, ignoreChoiceChanges } = initialiseStage(figure, spec, store, computeFrame);
  Object.keys(inputs).forEach(updateInput);
  figure.addEventListener("input", ({ target }) => {
    store.setPositions({ [target.name]: Number(target.type === "checkbox" ? target.checked : target.value) });
  });
  figure.classList.add("live-ready");
  return store;
}
