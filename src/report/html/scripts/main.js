const counting = report.submissions.filter(
  (submission) => !submission.flags.includes("superseded"),
);

/** Scores from 0 to 100: one suite's, or without one, totals. @param {string} [suite] */
function percentages(suite) {
  const scores =
    suite === undefined && report.is_class
      ? report.students.map((student) => ({ score: student.total, max_score: report.max_total }))
      : counting.filter((submission) => suite === undefined || submission.suite === suite);
  return scores.flatMap(({ score, max_score }) =>
    score === null || !max_score ? [] : (100 * score) / max_score,
  );
}

function headerView() {
  const root = document.documentElement;
  const switchTheme = () => {
    const isDark = root.style.colorScheme
      ? root.style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    root.style.colorScheme = isDark ? "light" : "dark";
  };
  return element(
    "header.row",
    element("h1.grow", report.title),
    element(report.contained ? "span.faint" : "span.badge.caution", report.sandbox),
    button(".control", switchTheme, "Light / dark"),
  );
}

function attentionView() {
  const items = report.attention.map(({ students, problem, remedy }) =>
    element(
      "li",
      element("p", students.length > 0 && element("b", `${students.join("; ")}: `), problem),
      element("p.faint", `Fix: ${remedy}`),
    ),
  );
  const list = withAttributes(element("ul", items), { tabindex: "0" });
  return element("section.card.attention", element("h2", report.attention_heading), list);
}

function tilesView() {
  const scale = report.is_class ? report.max_total / 100 : 1;
  const outOf = report.is_class ? `, out of ${points(report.max_total)}` : ", percent";
  const scores = percentages()
    .map((score) => score * scale)
    .sort((a, b) => a - b);
  const middle = (scores.length - 1) / 2;
  const mean = scores.length ? scores.reduce((sum, score) => sum + score) / scores.length : null;
  const median = scores.length
    ? (scores[Math.floor(middle)] + scores[Math.ceil(middle)]) / 2
    : null;
  const people = report.is_class ? report.students : counting;
  const accepted = counting.filter((submission) => submission.verdict === "AC");
  const tiles = [
    [report.is_class ? "Students" : "Submissions", String(people.length)],
    ["Accepted", `${accepted.length} of ${counting.length}`],
    [`Mean${outOf}`, points(mean)],
    [`Median${outOf}`, points(median)],
    [
      "Without a grade",
      String(
        report.is_class
          ? people.length - scores.length
          : counting.filter((s) => s.score === null).length,
      ),
    ],
  ];
  return element(
    "div.tiles",
    tiles.map(([label, value]) =>
      element("p.card", element("span.faint", label), element("b", value)),
    ),
  );
}

function distributionView() {
  const bars = element("ol.histogram");
  /** @param {string} [suite] */
  const draw = (suite) => {
    // Full marks get a bar of their own.
    const counts = Array(11).fill(0);
    for (const score of percentages(suite))
      counts[Math.max(0, Math.min(10, Math.floor(score / 10 + 1e-9)))] += 1;
    const columns = counts.map((count, tenth) => {
      const bar = element("i");
      bar.style.height = `${(110 * count) / Math.max(1, ...counts)}px`;
      const label = tenth === 10 ? "100%" : `${tenth * 10}+`;
      return withAttributes(element("li", String(count), bar, element("span.faint", label)), {
        "aria-label": `${label}: ${count}`,
      });
    });
    bars.replaceChildren(...columns);
  };
  const options = [report.is_class ? "Total" : "All", ...report.suites.map((suite) => suite.id)];
  const choice = /** @type {HTMLSelectElement} */ (
    element(
      "select.control",
      options.map((name) => element("option", name)),
    )
  );
  choice.addEventListener("change", () => draw(report.suites[choice.selectedIndex - 1]?.id));
  draw();
  const heading = element(
    "div.row",
    element("h2.grow", "Score distribution"),
    withAttributes(choice, { "aria-label": "Scores of" }),
  );
  return element("section.card", heading, bars);
}

function hardestView() {
  const rows = report.hard_cases.slice(0, 5).map((hard) => {
    const name = element("td.name", element("span.faint", `${hard.suite} `), exampleLink(hard));
    return element("tr", name, element("td.number", failureRate(hard)));
  });
  const list = rows.length
    ? element("table.brief", element("tbody", rows))
    : element("p.empty", "No case was failed.");
  return element("section.card", element("div.row", element("h2", "Most failed cases")), list);
}

/** @param {string} text */
const searchable = (text) => text.normalize("NFC").toLowerCase();

/** Every word must occur. A verdict's code is matched whole, since "re" is in many names. @param {string} query */
function matcher(query) {
  const tests = searchable(query)
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => {
      const code = word.toUpperCase();
      const isCode = Object.hasOwn(report.meanings, code);
      return (/** @type {string} */ text) =>
        isCode ? text.split(" ").includes(code) : searchable(text).includes(word);
    });
  return (/** @type {string} */ text) => tests.every((test) => test(text));
}

function panelsView() {
  /** @type {[string, number, Panel][]} */
  const panels = [
    ["Submissions", report.submissions.length, submissionsPanel()],
    ["Failed cases", report.hard_cases.length, hardCasesPanel()],
    ["Same wrong output", report.clusters.length, clustersPanel],
    ["Not graded", report.skipped.length, skippedPanel()],
  ];
  if (report.is_class) panels.unshift(["Students", report.students.length, studentsPanel()]);
  const search = /** @type {HTMLInputElement} */ (element("input.control"));
  withAttributes(search, {
    type: "search",
    placeholder: "Search a name, id or verdict ( / )",
    "aria-label": "Search",
  });
  const content = withAttributes(element("div"), { role: "tabpanel" });
  let current = 0;

  /** @param {number} chosen */
  function show(chosen) {
    current = chosen;
    tabs.forEach((tab, index) =>
      withAttributes(tab, {
        "aria-selected": String(index === chosen),
        tabindex: index === chosen ? "0" : "-1",
      }),
    );
    content.setAttribute("aria-label", panels[chosen][0]);
    content.replaceChildren(panels[chosen][2](matcher(search.value)));
  }

  const tabs = panels.map(([name, count], index) => {
    return withAttributes(
      button("", () => show(index), name, " ", element("span.faint.small", String(count))),
      { role: "tab" },
    );
  });
  const tabList = withAttributes(element("div.row.grow", tabs), { role: "tablist" });
  tabList.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[event.key];
    if (!step) return;
    show((current + step) % tabs.length);
    tabs[current].focus();
  });
  search.addEventListener("input", () => show(current));
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || viewer.open || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
  show(0);
  return [element("div.row", tabList, search), content];
}

function openFromAddress() {
  const index = Number(/^#view-(\d+)$/.exec(location.hash)?.[1]);
  if (index < report.submissions.length) openSubmission(index);
}

document.title = report.title;
document
  .getElementById("page")
  ?.replaceChildren(
    element(
      "div.stack",
      headerView(),
      report.attention.length > 0 && attentionView(),
      report.partiality !== null && element("p.notice.caution", report.partiality),
      tilesView(),
      element("div.charts", distributionView(), hardestView()),
      panelsView(),
    ),
  );
viewer.addEventListener("close", () => history.replaceState(null, "", location.href.split("#")[0]));
viewer.addEventListener("mousedown", (event) => {
  const { left, right } = viewer.getBoundingClientRect();
  if (event.clientX < left || event.clientX > right) viewer.close();
});
addEventListener("hashchange", openFromAddress);
openFromAddress();
