// Appended to a report's page by tests/cli/page.rs. Uses it as a reader would and notes what shows.
{
  /** @param {string} selector */
  const all = (selector) =>
    [...document.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);
  /** @param {string} selector */
  const texts = (selector) => all(selector).map((found) => found.textContent?.trim());
  /** @param {string} selector @param {string} text */
  const click = (selector, text) =>
    all(selector)
      .find((found) => found.textContent?.includes(text))
      ?.click();
  /** @param {string} key */
  const press = (key) =>
    document.activeElement?.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  /** @param {string} query */
  const search = (query) => {
    press("/");
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.value = query;
    document.activeElement?.dispatchEvent(new Event("input"));
    return texts(".sheet tbody th");
  };

  /** @type {Record<string, unknown>} */
  const seen = {
    heading: texts("h1"),
    attention: texts("header + .attention b"),
    bars: all(".histogram li").map((bar) => Number(bar.firstChild?.textContent)),
  };
  seen.hardest = texts(".brief tr");
  click(".sheet th button", "Total");
  click(".sheet th button", "Total");
  seen.bestFirst = texts(".sheet tbody th");
  seen.byName = search("민수");
  seen.byVerdict = search("wa");
  click(".cell", "WA");
  seen.diff = texts("dialog[open] .diff td.changed:not(.gutter)");
  seen.source = texts("dialog[open] code");
  seen.limits = texts("dialog[open] .cases > thead th.number");
  click("dialog button", "Close");
  search("");
  all("[role=tab]")[0].focus();
  ["ArrowLeft", "ArrowLeft"].forEach(press);
  seen.sameOutput = texts("[role=tabpanel] .link");
  press("ArrowRight");
  seen.notGraded = texts(".sheet tbody th");
  seen.injected = all("body img, body svg").length;
  document.body.textContent = `SEEN${encodeURIComponent(JSON.stringify(seen))}SEEN`;
}
