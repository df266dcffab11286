/**
 * The only way that the page makes elements. Strings become text nodes.
 * @param {string} selector a tag, then any classes, joined by dots
 * @param {Child[]} children
 */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.className = classes.join(" ");
  /** @param {Child} child */
  const add = (child) => (Array.isArray(child) ? child.forEach(add) : child && made.append(child));
  add(children);
  return made;
}

/** @param {HTMLElement} target @param {Record<string, string>} attributes */
function withAttributes(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, value);
  return target;
}

/** @param {string} classes @param {() => void} action @param {Child[]} children */
function button(classes, action, ...children) {
  const made = element("button" + classes, children);
  made.addEventListener("click", action);
  return made;
}

/** @param {string} id */
function dataBlock(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? "null");
}

/** @type {Overview} */
const report = dataBlock("overview");

/** @param {number | null} value */
const points = (value) => (value === null ? "–" : String(Math.round(value * 100) / 100));

/** @param {number} ms */
const duration = (ms) =>
  ms < 999.5 ? `${ms.toFixed(ms < 9.95 ? 1 : 0)} ms` : `${points(ms / 1000)} s`;

/** @param {number} kib */
const mebibytes = (kib) => `${Math.round(kib / 102.4) / 10} MiB`;

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** A sign and a code, so that colour is never the only cue. @param {Verdict} verdict */
function verdictBadge(verdict) {
  const sign = { AC: "✓", JE: "!", SKIP: "–" }[/** @type {string} */ (verdict)] ?? "✗";
  const badge = element(`span.badge.verdict.${verdict}`, `${sign} ${verdict}`);
  return withAttributes(badge, { title: report.meanings[verdict] });
}

/** @param {string[]} flags */
const flagBadges = (flags) => flags.map((flag) => [" ", element("span.badge.caution", flag)]);

/** @param {number} share @param {string} tone */
function meter(share, tone) {
  const filled = element("i");
  filled.style.width = `${Math.min(100, Math.max(2, share * 100))}%`;
  return withAttributes(element(`span.meter.${tone}`, filled), { "aria-hidden": "true" });
}
