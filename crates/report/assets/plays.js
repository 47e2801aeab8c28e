// Follows the chosen arc's action to the times at which it was played.
/* global Series, byId, cursor, grouped, lastAtMost, onClick, record */
/* exported startPlays */

/**
 * The steps that played an action, in whichever file.
 * @param {Series} actions The timeline's lane of actions.
 * @param {string} action
 * @returns {Series}
 */
function playsOf({ ticks, rows, values }, action) {
  const plays = new Series(action);
  values.forEach((value, at) => {
    // The lane also has values that no step set, as when a stretch repeats them.
    if (value?.isFromStep && value.word === action) plays.add(ticks[at], action, rows[at]);
  });
  return plays;
}

/**
 * @param {Explorer} explorer
 * @param {Timeline} timeline
 */
function startPlays(explorer, timeline) {
  /** @type {Series | null} */
  let plays = null;
  const stepOf = (place) => lastAtMost(record.steps.rows, plays.rows[place]);
  /** The places of the plays before and after the cursor, and of the one that it is on, or -1. */
  const places = () => {
    const last = lastAtMost(plays.rows, cursor.row);
    const isOnIt = last >= 0 && stepOf(last) === cursor.step && plays.ticks[last] === cursor.tick;
    return { earlier: isOnIt ? last - 1 : last, now: isOnIt ? last : -1, later: last + 1 };
  };
  const show = () => {
    byId("plays").hidden = !plays;
    if (!plays) return;
    const [{ earlier, now, later }, count] = [places(), plays.rows.length];
    const often = ["never played", "played once"][count] ?? `played ${grouped(count)} times`;
    const where = record.gaps.length ? " in the steps that this page keeps" : "";
    const which = now < 0 ? "" : `; this is no. ${grouped(now + 1)}`;
    byId("played-action").textContent = plays.name;
    byId("played-times").textContent = `was ${often}${where}${which}`;
    byId("earlier-play").disabled = earlier < 0;
    byId("later-play").disabled = later >= count;
  };
  onClick("earlier-play", () => cursor.seekStep(stepOf(places().earlier)));
  onClick("later-play", () => cursor.seekStep(stepOf(places().later)));
  cursor.watch(show);
  const find = () => {
    const action = explorer.shown.file.arcs[explorer.chosen?.arc]?.action;
    plays = action ? playsOf(record.action, action) : null;
    timeline.showPlays(plays);
    show();
  };
  addEventListener("choicechange", find);
  addEventListener("recordchange", find);
}
