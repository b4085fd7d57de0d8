// @ts-check
// The service worker keeps the look-up page and nothing else. It never stores
// or answers a result, so it cannot hide a hold or a correction.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const cacheName = "precook" + site.base;
const patience = 4000;

/** @param {Response} response */
async function keepPage(response) {
  if (response.status == 200 && !response.redirected) await (await caches.open(cacheName)).put(site.base, response);
}

const keptPage = () => caches.match(site.base, { cacheName, ignoreVary: true });

/**
 * An error that is not a hold. Taking one for the other is harmless: the kept
 * page asks the network for every result.
 * @param {Response} response
 */
const isBroken = (response) => response.status >= 500 && !response.headers.has("Retry-After");

/**
 * The network's answer, a hold included. The kept page stands in when there
 * is none, and can still ask the mirrors.
 * @param {FetchEvent} event
 * @param {boolean} isLookUpPage
 */
async function navigate(event, isLookUpPage) {
  const network = fetch(event.request);
  const answers = [network.catch(() => undefined)];
  if (isLookUpPage) {
    event.waitUntil(network.then((response) => keepPage(response.clone())).catch(() => {}));
    answers.push(new Promise((giveUp) => setTimeout(giveUp, patience)));
  }
  const response = await Promise.race(answers);
  return response && !isBroken(response) ? response : (await keptPage()) || network;
}

worker.addEventListener("install", (event) => {
  worker.skipWaiting();
  event.waitUntil(fetch(site.base).then(async (response) => {
    // A failed install is tried again at the next visit.
    if (!response.ok) throw new Error(response.statusText);
    await keepPage(response);
  }));
});

worker.addEventListener("fetch", (event) => {
  const path = new URL(event.request.url).pathname.slice(site.base.length);
  const isLookUpPage = path == "" || path == "index.html";
  if (event.request.mode == "navigate" && event.request.method == "GET" && (isLookUpPage || /^r\/.*\.html$/.test(path))) {
    event.respondWith(navigate(event, isLookUpPage));
  }
});
