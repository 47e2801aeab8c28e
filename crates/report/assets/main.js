// Starts the views, and joins the evolution chart to the cursor.

const timeline = new Timeline();
const explorer = new Explorer();
startSteps();
startSearch(explorer);
startPlays(explorer, timeline);
startGauges(timeline);
startLearning(explorer);

for (const link of document.querySelectorAll("[data-tick]")) {
  link.addEventListener("click", () => cursor.seek(Number(link.dataset.tick)));
}
cursor.watch(() => {
  const now = record.personality.atRow(cursor.row)?.word;
  for (const place of document.querySelectorAll(".place")) {
    place.classList.toggle("current", place.dataset.personality === now);
  }
});

new Transport(timeline).openBookmark();
