/** @param {Submission} submission */
const verdictWords = (submission) => `${submission.verdict} ${report.meanings[submission.verdict]}`;

/** @param {number} index */
function scoreButton(index) {
  const { score, verdict } = report.submissions[index];
  return button(
    ".cell",
    () => openSubmission(index),
    element("span.score", points(score)),
    verdictBadge(verdict),
  );
}

function studentsPanel() {
  /** @type {Column<Student>[]} */
  const columns = [
    {
      heading: "Student",
      className: ".name",
      key: (student) => student.name,
      cell: ({ name, id, late }) => [
        name,
        " ",
        element("span.faint.small", id),
        flagBadges(late ? ["late"] : []),
      ],
    },
    ...report.suites.map((suite, column) => {
      /** @type {Column<Student>} */
      const made = {
        heading: `${suite.id} ${suite.title}`,
        className: ".number",
        key: (student) => student.scores[column] ?? null,
        cell: ({ counted: { [column]: index }, scores }) =>
          index === undefined
            ? element("span.faint", points(scores[column] ?? null))
            : scoreButton(index),
      };
      return made;
    }),
    {
      heading: `Total / ${points(report.max_total)}`,
      className: ".number",
      key: (student) => student.total,
      cell: ({ total, kept }) =>
        total === null && kept === null
          ? element("span.badge.JE", "no grade")
          : element("b", total === null ? kept : points(total)),
    },
    {
      heading: "Notes",
      className: ".remarks",
      key: (student) => student.remarks[0] ?? null,
      cell: (student) => student.remarks.map((remark) => element("p.faint.small", remark)),
    },
  ];
  return tablePanel(report.students, columns, (student) => {
    const { name, id, late, total, kept, remarks, counted } = student;
    const verdicts = Object.values(counted).map((index) =>
      verdictWords(report.submissions[Number(index)]),
    );
    return [
      name,
      id,
      late ? "late" : "",
      total === null && kept === null ? "no grade" : "",
      ...remarks,
      ...verdicts,
    ].join(" ");
  });
}

function submissionsPanel() {
  const rows = report.submissions.map((submission, index) => ({ ...submission, index }));
  /** @type {Column<(typeof rows)[number]>[]} */
  const columns = [
    {
      heading: "File",
      className: ".name",
      key: (row) => row.path,
      cell: (row) => [
        button(".link", () => openSubmission(row.index), row.path),
        flagBadges(row.flags),
      ],
    },
    { heading: "Suite", key: (row) => row.suite, cell: (row) => row.suite },
    { heading: "Language", key: (row) => row.language, cell: (row) => row.language },
    { heading: "Verdict", key: (row) => row.verdict, cell: (row) => verdictBadge(row.verdict) },
    {
      heading: "Score",
      className: ".number",
      key: (row) => row.score,
      cell: (row) => points(row.score),
    },
    {
      heading: "Time",
      className: ".number",
      key: (row) => row.peak?.[0] ?? null,
      cell: (row) => row.peak && duration(row.peak[0]),
    },
    {
      heading: "Memory",
      className: ".number",
      key: (row) => row.peak?.[1] ?? null,
      cell: (row) => row.peak && mebibytes(row.peak[1]),
    },
  ];
  return tablePanel(rows, columns, (row) =>
    [row.path, row.suite, row.language, verdictWords(row), ...row.flags].join(" "),
  );
}

/** @param {HardCase} hard */
const exampleLink = (hard) =>
  button(".link", () => openSubmission(hard.example, hard.case), hard.case);

/** @param {HardCase} hard */
const failureRate = (hard) => [
  `${hard.failed} of ${hard.ran}`,
  meter(hard.failed / hard.ran, "WA"),
];

function hardCasesPanel() {
  /** @type {Column<HardCase>[]} */
  const columns = [
    { heading: "Case", className: ".name", key: (hard) => hard.case, cell: exampleLink },
    { heading: "Suite", key: (hard) => hard.suite, cell: (hard) => hard.suite },
    {
      heading: "Failed, of those that ran it",
      className: ".number",
      key: (hard) => hard.failed,
      cell: failureRate,
    },
  ];
  return tablePanel(report.hard_cases, columns, (hard) => `${hard.suite} ${hard.case}`);
}

/** @type {Panel} */
function clustersPanel(matches) {
  const found = report.clusters.filter((cluster) => {
    return matches(
      [cluster.suite, cluster.case, ...cluster.members.map((index) => ownerOf(index).name)].join(
        " ",
      ),
    );
  });
  const cards = found.map(({ suite, case: name, members }) => {
    const parts = detailsOf(members[0]).cases.find(([other]) => other === name)?.[4] ?? [];
    const links = members.map((index) =>
      button(".link", () => openSubmission(index, name), ownerOf(index).name),
    );
    const heading = element("h2", `${counted(members.length, "submission")} on ${suite}, ${name}`);
    const shown = parts.filter((part) => part.kind === "diff" || part.kind === "statement");
    return element("section.card.stack", heading, shown.map(partView), element("p.row", links));
  });
  const none = report.clusters.length
    ? "Nothing matches."
    : "No two submissions share a wrong output.";
  return cards.length ? element("div.stack", cards) : element("p.card.empty", none);
}

function skippedPanel() {
  const urgency = ["refused", "unmatched", "ignored"];
  const rows = [...report.skipped].sort(
    (a, b) => urgency.indexOf(a.kind) - urgency.indexOf(b.kind),
  );
  /** @type {Column<Skipped>[]} */
  const columns = [
    { heading: "File", className: ".name", key: (file) => file.path, cell: (file) => file.path },
    {
      heading: "Student",
      className: ".name",
      key: (file) => file.student,
      cell: (file) => file.student,
    },
    {
      heading: "Kind",
      key: (file) => file.kind,
      cell: (file) => element(`span.badge.${file.kind}`, file.kind),
    },
    {
      heading: "Reason",
      className: ".remarks",
      key: (file) => file.reason,
      cell: (file) => file.reason,
    },
  ];
  return tablePanel(rows, columns, (file) => Object.values(file).join(" "));
}
