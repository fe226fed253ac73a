// The top of the page: the totals, the warnings, and coverage and speed over time.

function hasHarnesses(status) {
  return status.kind === 'project' || status.harnesses?.length > 0;
}

function pageHeader({status, target, version, unix_ms}) {
  const kind = {afl: 'afl-fuzz', ensemble: 'An ensemble', project: 'A project', share: 'A shared campaign'}[status.kind];
  const parts = {project: ['harness', 'harnesses'], share: ['node']}[status.kind] ?? ['instance'];
  return element('header',
      element('div.title', element('h1', target?.name ?? status.folder),
              element(`span.state.${status.state}`, status.state)),
      element('p', `${kind} with ${plural(status.instances.length, ...parts)} in `,
              element('code', status.folder), target && [', fuzzing ', element('code', target.command)],
              `. Written by AdaRare ${version} on ${date(unix_ms)}.`));
}

// A log that was copied without afl-fuzz's own figures still has the totals.
function totalsOf({status: {total}, histories}) {
  if (total.execs !== null || !histories.some(history => history.rows > 0)) return total;
  return {
    ...total,
    run_time_sec: Math.max(...histories.map(history => history.time_sec.at(-1) ?? 0)),
    execs: sum(histories.flatMap(history => history.execs)),
  };
}

function totalTiles({status, histories, code, crashes}) {
  const total = totalsOf({status, histories});
  const several = status.kind === 'afl' && status.instances.length > 1;
  const hasClones = status.kind === 'afl' && code.clones?.count > 0;
  const hangs = plural(total.hangs, 'hang');
  return element('div.tiles',
      tile('Fuzzing time', duration(total.run_time_sec),
           total.since_find_sec !== null && `${duration(total.since_find_sec)} since a find`),
      tile('Executions', compact(total.execs),
           total.execs_per_sec !== null && `${count(total.execs_per_sec)} a second`),
      tile('Edges found', count(total.edges), several ? 'by the best instance'
           : hasHarnesses(status) ? 'summed over the harnesses' : hasClones ? 'counting clones’ copies' : 'in the coverage map'),
      coverageTile(code),
      tile('Corpus', count(total.corpus), several ? 'inputs in the largest queue' : 'inputs kept'),
      crashes.triaged
          ? tile('Bugs', count(crashes.bug_count), `${plural(total.crashes, 'crash', 'crashes')}, ${hangs}`,
                 crashes.bug_count > 0 ? '.alarming' : '')
          : tile('Saved crashes', count(total.crashes), `and ${hangs}`, total.crashes > 0 ? '.alarming' : ''));
}

// Instances that share a fault share a box. Backquotes in a cure mark commands.
function warningBoxes(warnings) {
  const MOST_LINES = 5;
  return [...new Set(warnings.map(warning => warning.cure))].map(cure => {
    const alike = warnings.filter(warning => warning.cure === cure);
    return element('div.notice.warning',
        alike.slice(0, MOST_LINES).map(({kind, instance, message}) =>
            element('div', element('b', instance === null ? kind : `${instance}: ${kind}`, '. '), message)),
        alike.length > MOST_LINES && element('div', `Likewise ${alike.length - MOST_LINES} more.`),
        cure.split('`').map((part, index) => index % 2 ? element('code', part) : part));
  });
}

function instancesCard({instances, kind}) {
  const [title, heading] =
      {project: ['Harnesses', 'Harness'], share: ['Nodes', 'Node']}[kind] ?? ['Instances', 'Instance'];
  const columns = [
    textColumn(heading, row => row.name),
    textColumn('State', row => row.state, row => element(`span.state.${row.state}`, row.state)),
    numberColumn('Turns', row => row.turns),
    numberColumn('Time', row => row.run_time_sec, duration),
    numberColumn('Executions', row => row.execs),
    numberColumn('Per second', row => row.execs_per_sec),
    numberColumn('Edges', row => row.edges),
    numberColumn('New edges', row => row.new_edges),
    numberColumn('Inputs', row => row.corpus),
    numberColumn('Crashes', row => row.crashes),
    numberColumn('Hangs', row => row.hangs),
    numberColumn('Stability', row => row.stability, percent),
    textColumn('Batches', row => row.batches),
  ];
  return card(title, null,
              table(columns.filter(column => instances.some(row => column.value(row) !== null)), instances, 8));
}

// Where a point stands for many rows, their extremes are drawn too.
function speedSeries(histories, seriesOf) {
  const [only] = histories;
  if (histories.length > 1 || only.rows === only.time_sec.length) return seriesOf('execs_per_sec');
  const times = only.time_sec;
  return [
    {label: 'fastest', colour: '#9cc7e4', times, values: only.peak_execs_per_sec, faint: true},
    {label: 'slowest', colour: '#f0c6a0', times, values: only.least_execs_per_sec, faint: true},
    {label: 'mean', colour: colourOf(0), times, values: only.execs_per_sec},
  ];
}

function progressCharts(report) {
  const histories = report.histories.filter(history => history.time_sec.length > 1);
  if (histories.length === 0) {
    return notice({text: report.status.kind !== 'afl'
        ? 'There is nothing to chart until two turns have finished. Write the report again later.'
        : 'There is nothing to chart yet. afl-fuzz starts to record its progress after a minute, and ' +
          'the controller after its first window. Fuzz for longer, and write the report again.'});
  }
  const axis = timeAxis(Math.max(...histories.map(history => history.time_sec.at(-1))),
                        histories.flatMap(history => history.resumes_sec));
  const seriesOf = key => histories.map((history, index) =>
      ({label: history.name, colour: colourOf(index), times: history.time_sec, values: history[key]}));
  const hasSpeed = histories.some(history => sum(history.execs) > 0);
  return element('div.pair',
      card('Coverage', null, lineChart(axis, seriesOf('edges'), {ylabel: 'Edges found'})),
      card('Speed', null, hasSpeed
          ? lineChart(axis, speedSeries(histories, seriesOf), {ylabel: 'Executions a second'})
          : notice({text: report.status.kind === 'share' ? 'A share folder keeps only each node’s total of executions.'
                                                         : 'None of these engines reports its executions.'})));
}

function progressSection(report) {
  return section('progress', 'Progress',
      element('p', 'An edge is a step from one block of the target to the next. The clock stands still ' +
                   'between runs. Drag across a chart to zoom, and double-click to go back.'),
      progressCharts(report),
      report.crashes.timeline.time_sec.length > 1 && crashChart(report.crashes, report.status.total.run_time_sec),
      report.status.harnesses?.length > 0 && instancesCard({instances: report.status.harnesses, kind: 'project'}),
      (report.status.instances.length > 1 || ['project', 'share'].includes(report.status.kind)) &&
          instancesCard(report.status));
}
