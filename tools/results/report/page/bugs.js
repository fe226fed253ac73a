// The bugs that `adarare triage` found, and the saved crashes that it has not seen.

const placeText = ({file, line}) => file && line ? `${file}:${line}` : file;
const frameText = frame => [frame.function, placeText(frame)].filter(Boolean).join(' at ');

function bugCard(bug, index) {
  const [innermost] = bug.stack;
  const when = bug.first_seen_sec === null ? `on ${date(bug.first_seen_unix_ms)}`
                                           : `after ${duration(bug.first_seen_sec)} of fuzzing`;
  return card(`${index + 1}. ${bug.fault}${innermost ? ` in ${frameText(innermost)}` : ''}`,
      `${plural(bug.count, 'crash', 'crashes')}, first seen ${when}. This reproduces it with the smallest, of ` +
      `${plural(bug.reproducer_size, 'byte')}:`,
      element('pre.command', bug.command),
      (bug.message || innermost) && element('details', element('summary', 'Message and stack'),
          element('pre', [bug.message, ...bug.stack.map((frame, depth) => `#${depth} ${frameText(frame)}`)].join('\n'))));
}

function savedCrashesCard(crashes) {
  const rows = crashes.saved;
  const columns = [
    textColumn('File', row => row.path, row => element('code', row.path)),
    textColumn('Signal', row => row.signal),
    textColumn('Why it is in no bug', row => row.reason, row => row.reason ?? 'saved since the triage'),
    numberColumn('Found after', row => row.run_time_sec, duration),
    numberColumn('Bytes', row => row.size),
  ];
  return card(crashes.triaged ? 'Crashes that belong to no bug' : 'Saved crashes', null,
              table(columns.filter(column => rows.some(row => column.value(row) !== null)), rows, 10),
              omitted(rows.length, crashes.saved_count, 'crashes'));
}

function crashChart({timeline}, end) {
  const last = timeline.time_sec.at(-1);
  const axis = timeAxis(Math.max(end, last));
  const series = {label: 'crashes', colour: colourOf(3), times: [0, ...timeline.time_sec, axis.end],
                  values: [0, ...timeline.crashes, timeline.crashes.at(-1)]};
  return card('Crashes over time', 'One bug is often saved many times.',
              lineChart(axis, [series], {ylabel: 'Crashes saved', height: 160, steps: true}));
}

function bugsSection({crashes, status}) {
  const none = status.total.crashes === 0 && crashes.bugs.length === 0;
  return section('bugs', 'Bugs',
      element('p', none ? 'The campaign has saved no crashes. A build with AddressSanitizer catches more of them.'
                        : 'Crashes with the same fault at the same place in the target’s own code count as one bug.'),
      crashes.notices.map(notice),
      crashes.bugs.map(bugCard),
      omitted(crashes.bugs.length, crashes.bug_count, 'bugs'),
      crashes.saved.length > 0 && savedCrashesCard(crashes),
      crashes.timeline.time_sec.length > 1 && crashChart(crashes, status.total.run_time_sec));
}
