// The steps around the cursor, in the words of kennel's trace.

const STEPS_BEFORE = 40;
const STEPS_AFTER = 30;

function stepItem(step) {
  const [tone, event, file, change, text, aside] = record.steps.values[step].says;
  const parts = [
    ["time", clock(record.steps.ticks[step])],
    ["event", event],
    ["file", change ? `${file} ${change.join("→")}` : file],
    ["text", text],
    ["aside", aside && `(${aside})`],
  ];
  const title = parts
    .map(([, words]) => words)
    .filter(Boolean)
    .join("  ");
  const item = html(
    "li",
    { class: tone, title },
    parts.map((part) => span(...part)),
  );
  item.classList.toggle("ahead", step > cursor.step);
  if (step === cursor.step) item.setAttribute("aria-current", "step");
  item.addEventListener("click", () => cursor.seekStep(step));
  return item;
}

function startSteps() {
  const list = byId("steps");
  const center = () =>
    scrollPane(list, list.querySelector("[aria-current]") ?? list.firstChild, 0.55);
  let [shown, listed] = [null, null];
  cursor.watch(() => {
    const doing = [record.personality, record.mode, record.posture, record.action];
    const words = doing.map((lane) => lane.atRow(cursor.row)?.word);
    byId("doing").textContent = words.filter(Boolean).join(" · ");
    if (shown === cursor.step && listed === record.steps.rows.length + record.version) return;
    listed = record.steps.rows.length + record.version;
    shown = cursor.step;
    const first = Math.max(0, shown - STEPS_BEFORE);
    const length = Math.min(record.steps.rows.length, shown + STEPS_AFTER) - first;
    const items = Array.from({ length }, (_, offset) => stepItem(first + offset));
    list.replaceChildren(
      ...(length ? items : [html("li", { class: "faint" }, "Nothing happened.")]),
    );
    center();
  });
  new ResizeObserver(center).observe(list);
}
