// @ts-check
// Putting an answer on the look-up page. All words are in the markup.

/** @param {string[]} ids the messages to show; the others are hidden */
function say(...ids) {
  for (const message of byID("status").children) {
    /** @type {HTMLElement} */ (message).hidden = !ids.includes(message.id);
  }
  byID("again").hidden = !ids.includes("failed") && !ids.includes("held") && !ids.includes("copy");
}

/**
 * The part of a result page that is the candidate's own.
 * @param {string} html
 */
function resultIn(html) {
  const page = parse(html);
  return page.querySelector("article[data-key]") || page.body;
}

/**
 * A board's own page keeps its styles in a frame, where no script runs.
 * @param {{html: string, url: string}} result
 */
function frameOf({ html, url }) {
  const page = parse(html);
  page.head.prepend(Object.assign(page.createElement("base"), { href: url, target: "_top" }));
  const frame = document.createElement("iframe");
  frame.title = page.title || document.title;
  frame.setAttribute("sandbox", "allow-same-origin allow-modals allow-popups allow-top-navigation-by-user-activation");
  frame.srcdoc = (page.doctype ? "<!doctype html>" : "") + page.documentElement.outerHTML;
  frame.onload = () => {
    if (frame.contentDocument) frame.style.height = frame.contentDocument.documentElement.scrollHeight + 20 + "px";
  };
  return frame;
}

/**
 * @param {string} address
 * @param {Saved} result
 */
function showResult(address, result) {
  const sheet = byID("sheet");
  sheet.textContent = "";
  sheet.append(site.framed ? frameOf(result) : resultIn(result.html));
  byID("link").setAttribute("href", result.url);
  byID("print").onclick = () => (frames[0] || window).print();
  byID("save").onclick = () => keep(address, result);
  byID("forget").onclick = () => keep(address);
  showSaved(address);
  byID("found").hidden = false;
  sheet.focus({ preventScroll: true });
  byID("status").scrollIntoView();
}

function clearResult() {
  byID("found").hidden = true;
  byID("sheet").textContent = "";
}

/**
 * @param {string} address
 * @param {Saved} [result] left out to remove it
 */
function keep(address, result) {
  if (!setSaved(address, result)) {
    say("unsaved");
    return byID("status").scrollIntoView();
  }
  showSaved(address);
  byID(result ? "forget" : "save").focus();
}

/** @param {string} [shown] the address of the result on the page */
function showSaved(shown = "") {
  const all = savedResults();
  byID("save").hidden = shown in all;
  byID("forget").hidden = !(shown in all);
  byID("saved").hidden = !Object.keys(all).length;
  const list = byID("list");
  list.textContent = "";
  for (const [address, { number, name }] of Object.entries(all)) {
    const row = /** @type {HTMLElement} */ (/** @type {HTMLTemplateElement} */ (byID("row")).content.children[0].cloneNode(true));
    const [open, remove] = row.querySelectorAll("button");
    open.children[0].textContent = number;
    open.children[1].textContent = name;
    open.onclick = () => lookUp({ number, address });
    remove.onclick = () => {
      setSaved(address);
      showSaved(shown);
      byID("number").focus();
    };
    list.append(row);
  }
}
