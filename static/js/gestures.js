// A screen accepts no decision from a gesture that began on the screen before it: the second tap of a
// double tap, a finger that is still down, or a key that is held.
// This is no module, because a module may run after the page can already be tapped.

{
  // Longer than the gap in a double tap, and shorter than it takes to read anything.
  const PAUSE_MS = 500;
  const CONTROLS = "form[method=post] :is(button, [type=radio], [type=checkbox])";

  // A page whose address was typed follows no gesture.
  let readyAt = document.referrer ? Infinity : 0;
  let pressedAt = null;
  let keyDownAt = -1;
  let timer;

  const mark = (value) => document.querySelectorAll(CONTROLS).forEach((control) => (control.ariaDisabled = value));

  const pause = () => {
    readyAt = performance.now() + PAUSE_MS;
    mark("true");
    clearTimeout(timer);
    timer = setTimeout(mark, PAUSE_MS, null);
  };

  const ignore = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };

  const onClick = (event) => {
    // A screen reader clicks without pressing.
    const began = pressedAt ?? event.timeStamp;
    pressedAt = null;
    const control = event.target.closest("label")?.control ?? event.target.closest(CONTROLS);
    if (began >= readyAt || !control?.matches(CONTROLS)) return;
    ignore(event);
    // A run of impatient taps is one gesture, however long it lasts.
    pause();
  };

  const onKey = (event) => {
    if (!event.repeat) keyDownAt = event.timeStamp;
    pressedAt = keyDownAt;
    // Every other key decides by clicking a control.
    const sends = event.key === "Enter" && (event.ctrlKey || event.metaKey);
    if (keyDownAt < readyAt && (event.repeat || sends)) ignore(event);
  };

  addEventListener("pointerdown", (event) => (pressedAt = event.timeStamp), true);
  addEventListener("keydown", onKey, true);
  addEventListener("click", onClick, true);
  addEventListener("htmx:afterSwap", ({ target }) => target.id === "main" && pause());
  if (document.referrer) document.addEventListener("readystatechange", pause, { once: true });
}
