// @ts-check
// The poll, offered after a result until this device has voted.

/**
 * @param {string} path
 * @param {string} method
 * @returns {Promise<Record<string, number>|undefined>} nothing where the host has no poll
 */
function votes(path, method) {
  return fetch(site.base + path, { method, cache: "no-store" })
    .then((response) => response.json())
    .then((totals) => totals.votes)
    .catch(() => undefined);
}

/** @type {ReturnType<typeof votes>|undefined} */
let hostHasPoll;

async function offerPoll() {
  const poll = byID("poll");
  if (!poll) return;
  poll.hidden = true;
  if (recall("poll") == poll.dataset.question) return;
  hostHasPoll = hostHasPoll || votes("vote", "GET");
  poll.hidden = !(await hostHasPoll);
  const buttons = poll.querySelectorAll("button");
  for (const button of buttons) {
    button.onclick = async () => {
      for (const each of buttons) each.disabled = true;
      const totals = await votes("vote/" + button.value, "POST");
      byID("unsent").hidden = !!totals;
      byID("thanks").hidden = !totals;
      for (const each of buttons) {
        if (totals) each.append(` (${totals[each.value]})`);
        else each.disabled = false;
      }
      if (totals) remember("poll", poll.dataset.question);
    };
  }
}
