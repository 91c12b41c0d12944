// Starts reveal.js, applies the misconception settings, and gives the clicker's keys to the deck.
(() => {
  const NAVIGATION_KEYS = { PageDown: "next", ArrowRight: "next", PageUp: "prev", ArrowLeft: "prev" };

  function applyLatestSetting({ fragment }) {
    if (!fragment.dataset.positions) return;
    const slide = fragment.closest("section");
    const latest = [...slide.querySelectorAll("[data-positions].visible")].at(-1);
    const positions = Object.fromEntries(JSON.parse(latest?.dataset.positions ?? "[]"));
    liveFigures.setPositions(slide.querySelector(".live"), positions);
  }

  // In the capture phase, because a focused slider or radio button would consume these keys.
  function handleNavigationKey(event) {
    const action = NAVIGATION_KEYS[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey || Reveal.isOverview()) return;
    event.preventDefault();
    event.stopPropagation();
    document.activeElement.blur();
    Reveal[action]();
  }

  addEventListener("keydown", handleNavigationKey, { capture: true });
  Reveal.on("fragmentshown", applyLatestSetting);
  Reveal.on("fragmenthidden", applyLatestSetting);
  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    center: false,
    controls: false,
    hash: true,
    slideNumber: "c/t",
    transition: "none",
    touch: true,
    plugins: [RevealNotes],
  }).then(() => {
    for (const figure of document.querySelectorAll(".live")) {
      figure.toggleAttribute("data-prevent-swipe", true);
      // A lecture starts from the opening settings, not from those stored by its rehearsal.
      liveFigures.setPositions(figure, {});
    }
  });
})();
