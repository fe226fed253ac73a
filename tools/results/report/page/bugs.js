// The bugs that `adarare triage` found, and the saved crashes that it has not seen.

const placeText = ({file, line}) => file && line ? `${file}:${line}` : file;
const frameText = frame => [frame.function, placeText(frame)].filter(Boolean).join(' at ');

const bugTitle = ({fault, stack: [innermost]}) => `${fault}${innermost ? ` in ${frameText(innermost)}` : ''}`;
const STATE_WORDS = {back: 'back again', changed: 'changed', fixed: 'fixed'};

function bugCard(bug, index) {
  const when = bug.first_seen_sec === null || bug.harnesses.length > 0
      ? `on ${date(bug.first_seen_unix_ms)}` : `after ${duration(bug.first_seen_sec)} of fuzzing`;
  // The first release stored no report.
  const report = bug.report || [bug.message, ...bug.stack.map((frame, depth) => `#${depth} ${frameText(frame)}`)].join('\n');
  const details = [report.trimEnd(), bug.source].filter(Boolean).join('\n\n');
  return element('div.card.bug',
      element('h3', `${index + 1}. ${bugTitle(bug)}`),
      element('p', bug.state === 'back' && element('span.badge.high', STATE_WORDS.back),
              bug.severity_reason && [element(`span.badge.${bug.severity}`, bug.severity), `As ${bug.severity_reason}. `],
              bug.access && `${bug.access}. `,
              `${plural(bug.count, 'input')}, first seen ${when}. ` +
              `The smallest has ${plural(bug.minimized_size ?? bug.reproducer_size, 'byte')}.`),
      bug.harnesses.length > 0 && element('p', `Reached by ${bug.harnesses.join(', ')}.`),
      bug.notes.map(note => element('p', note)),
      element('details', element('summary', 'Command, report and source'), element('pre.command', bug.command),
          bug.markdown && element('p', 'To send upstream: ', element('code', bug.markdown)),
          details && element('pre.report', details)));
}

// The first few are cards, and the rest wait behind a click, so that the blockers stay near the top.
function bugCards(bugs) {
  const MOST_SHOWN = 4;
  const cards = bugs.map(bugCard);
  return [cards.slice(0, MOST_SHOWN),
          cards.length > MOST_SHOWN &&
              element('details.more', element('summary', `${count(cards.length - MOST_SHOWN)} more`), cards.slice(MOST_SHOWN))];
}

function closedBugsCard(crashes) {
  return card('Fixed and changed', null,
      table([
        textColumn('Bug', bugTitle),
        textColumn('Id', row => row.id, row => element('code', row.id)),
        textColumn('State', row => STATE_WORDS[row.state]),
        textColumn('Its inputs now', row => row.known_inputs),
      ], crashes.closed, 5),
      omitted(crashes.closed.length, crashes.closed_count, 'bugs'));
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
              table(columns.filter(column => rows.some(row => column.value(row) !== null)), rows, 5),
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
      element('p', none ? 'The campaign has saved no crashes.'
                        : 'Inputs with the same fault at the same place in the target’s own code count as one bug. The gravest come first.'),
      crashes.notices.map(notice),
      bugCards([...crashes.bugs, ...crashes.hangs]),
      omitted(crashes.bugs.length + crashes.hangs.length, crashes.bug_count + crashes.hang_count, 'bugs'),
      crashes.closed.length > 0 && closedBugsCard(crashes),
      crashes.saved.length > 0 && savedCrashesCard(crashes));
}
