// Which arm or engine ran when, and what it earned.

const ARM_ROLES = new Map([
  ['A1', 'fast havoc'], ['A2', 'dictionary'], ['A3', 'comparisons'],
  ['A4', 'exploit'], ['A5', 'explore'], ['A6', 'delegate'],
]);

const REASONS = {
  warmup: 'to try each arm at the start',
  score: 'by the best score',
  revisit: 'to break a long run without finds',
  policy: 'by the fixed policy',
};

const CONTROLLER_WORDS = {
  title: 'Controller', contender: 'arm', Contender: 'Arm', Steps: 'Windows', gain: 'New coverage',
  gainMeaning: 'Map entries that the arm’s own mutations brought to a new range of hit counts.',
};
const ENSEMBLE_WORDS = {
  title: 'Ensemble', contender: 'engine', Contender: 'Engine', Steps: 'Turns', gain: 'New edges',
  gainMeaning: 'Edges that the engine was the first to cover. Imports earn nothing.',
};

// A schedule with what every card about it needs.
function scheduleView(schedule, report) {
  const isEnsemble = report.status.kind === 'ensemble';
  const history = report.histories.find(each => each.name === schedule.name && each.source !== 'plot_data');
  const contenders = schedule.contenders.map((contender, index) => ({
    ...contender,
    index,
    colour: colourOf(index),
    label: isEnsemble ? contender.name : `${contender.name} ${ARM_ROLES.get(contender.name)}`,
  }));
  return {
    ...schedule,
    isEnsemble,
    contenders,
    ran: contenders.filter(contender => contender.steps > 0),
    words: isEnsemble ? ENSEMBLE_WORDS : CONTROLLER_WORDS,
    axis: timeAxis(schedule.time_sec.at(-1), history?.resumes_sec),
    hasCharts: schedule.time_sec.length > 1,
  };
}

const contenderColumn = view => textColumn(view.words.Contender, row => row.label,
                                           row => element('span.label', swatch(row.colour), row.label));

function scheduleIntroduction(view) {
  if (view.isEnsemble) {
    return element('p', `Whenever one of ${plural(view.workers, 'core')} came free, the scheduler `,
                   element('code', view.policy), ` gave it to an engine for a turn: ${plural(view.steps, 'turn')} in all.`);
  }
  const reasons = Object.entries(view.reasons).filter(([, times]) => times > 0)
      .map(([reason, times]) => `${count(times)} ${REASONS[reason]}`);
  // A knob that all five arms share is shown once.
  const settings = [...new Set(Object.entries(view.settings).map(([name, value]) => {
    const ofArm = arm => name.replace(/_A\d_/, `_A${arm}_`);
    return `${[1, 2, 3, 4, 5].every(arm => view.settings[ofArm(arm)] === value) ? ofArm('n') : name}=${value}`;
  }))];
  return [
    element('p', 'An arm is one way to pick and mutate seeds. After each window of time, the controller ' +
                 `rewards the arm that ran, and chooses the next. Its choices: ${reasons.join(', ')}. ` +
                 `It ran in a ${view.host} AFL++`, settings.length > 0 && [', with ', element('code', settings.join(' '))], '.'),
    view.mode === 'shadow' && notice({text: 'The controller ran in shadow mode. It chose and learned, but ' +
        'steered nothing, so every arm below stands for plain AFL++.'}),
  ];
}

function lanesCard(view) {
  const busy = view.ran[0].lane_seconds.map((_, cell) => sum(view.ran.map(each => each.lane_seconds[cell])));
  const fullest = Math.max(...view.ran.flatMap(each => each.lane_seconds));
  const whole = cell => view.isEnsemble ? fullest : busy[cell];
  const lanes = view.ran.map(({label, colour, lane_seconds}) =>
      ({label, colour, shares: lane_seconds.map((seconds, cell) => ratio(seconds, whole(cell)))}));
  return card(`Which ${view.words.contender} ran when`,
              view.isEnsemble ? 'A taller bar is more cores.' : 'A bar’s height is the arm’s share of the time at that point.',
              laneChart(view.axis, lanes, view.axis.end));
}

function earningsTable(view) {
  const seconds = sum(view.contenders.map(contender => contender.seconds));
  return card(`What each ${view.words.contender} earned`, 'A reward runs from 0 to 1. Finds come easily at the start, so whoever ran first has an advantage.', table([
    contenderColumn(view),
    numberColumn(view.words.Steps, row => row.steps),
    numberColumn('Share of the time', row => ratio(row.seconds, seconds), (share, row) => shareBar(share, row.colour)),
    numberColumn(view.words.gain, row => row.gain),
    numberColumn('Per minute', row => row.steps > 0 ? 60 * ratio(row.gain, row.seconds) : null, compact),
    ...view.isEnsemble ? [numberColumn('Inputs', row => row.finds), numberColumn('Crashes', row => row.crashes)] : [],
    numberColumn('Mean reward', row => row.mean_reward, decimal),
  ], view.contenders));
}

function earningsCharts(view) {
  const times = view.time_sec;
  const totals = view.ran.map(({label, colour, gains}) => {
    let total = 0;
    return {label, colour, times: [0, ...times], values: [0, ...gains.map(gain => total += gain)]};
  });
  const rewards = [
    view.steps > times.length && {label: 'highest', colour: '#9cc7e4', times, values: view.peak_reward, faint: true},
    {label: view.steps > times.length ? 'mean' : 'reward', colour: colourOf(0), times, values: view.reward},
  ].filter(Boolean);
  const nothing = text => notice({text: `${text} Try more varied seeds, or a dictionary.`});
  return element('div.pair',
      card(`${view.words.gain} by ${view.words.contender}`, view.words.gainMeaning,
           view.ran.some(each => each.gain > 0)
               ? lineChart(view.axis, totals, {ylabel: `${view.words.gain} so far`, steps: true})
               : nothing('Nothing was found beyond the seeds.')),
      card('Reward', `What the ${view.words.contender} that ran was given, and its model learned from.`,
           view.peak_reward.some(reward => reward > 0)
               ? lineChart(view.axis, rewards, {ylabel: 'Reward', format: decimal})
               : nothing('Every reward was 0.')));
}

function stagesCard({stages}) {
  const seconds = sum(stages.map(stage => stage.time_sec));
  return card('What each stage cost and earned', 'The stage “afl” is all that AFL++ and other mutators did. ' +
              'Calibration runs each seed once. A find is a new entry of the queue.', table([
    textColumn('Stage', row => row.name),
    numberColumn('Time', row => row.time_sec, duration),
    numberColumn('Share of the time', row => ratio(row.time_sec, seconds), share => shareBar(share)),
    numberColumn('Executions', row => row.execs),
    numberColumn('Finds', row => row.finds),
    numberColumn('Finds per minute', row => 60 * ratio(row.finds, row.time_sec), compact),
  ], stages));
}

function delegationsCard(view) {
  const title = 'A6’s delegations';
  if (view.delegations.length === 0) {
    return card(title, 'A6 never ran. It is left out under a fixed policy or AFL_ADARARE_ENABLE_A6=0, ' +
                       'and otherwise has its first turn in the sixth window.');
  }
  const rows = view.delegations.map(row => ({...view.contenders.find(arm => arm.name === row.name), ...row}));
  const windows = sum(rows.map(row => row.steps));
  return card(title, 'A6 has no way of its own. It draws one of the two arms with the best mean reward, ' +
                     'and both learn from the result. These windows count as A6’s above.', table([
    {...contenderColumn(view), title: 'Delegate'},
    numberColumn('Windows', row => row.steps),
    numberColumn('Share of A6’s windows', row => row.steps / windows, (share, row) => shareBar(share, row.colour)),
    numberColumn('Mean chance of being drawn', row => row.mean_probability, percent),
    numberColumn('New coverage', row => row.gain),
    numberColumn('Mean reward', row => row.mean_reward, decimal),
  ], rows));
}

function scheduleCards(view) {
  return [
    scheduleIntroduction(view),
    view.hasCharts && lanesCard(view),
    earningsTable(view),
    view.hasCharts && earningsCharts(view),
    view.stages?.length > 0 && stagesCard(view),
    !view.isEnsemble && delegationsCard(view),
  ];
}

function noSchedule({status}) {
  if (status.kind === 'ensemble') {
    return notice({text: 'No turn has finished yet. Write the report again later.'});
  }
  return notice({
    text: 'The controller has logged no window here, so there are no arms, signals or models to show. ' +
          'If this is a campaign of plain afl-fuzz, you can resume it with the controller inside:',
    command: 'adarare fuzz -i - -o OUT -- TARGET',
  });
}

// Both sections show one instance at a time.
function scheduleSections(report) {
  const {schedules} = report;
  if (['project', 'share'].includes(report.status.kind)) return null;  // Each part has its own.
  const {title} = report.status.kind === 'ensemble' ? ENSEMBLE_WORDS : CONTROLLER_WORDS;
  if (schedules.length === 0) return section('schedule', title, noSchedule(report));

  const [scheduleBody, modelsBody] = [element('div'), element('div')];
  const show = index => {
    const view = scheduleView(schedules[index], report);
    scheduleBody.replaceChildren(element('div', scheduleCards(view)));
    modelsBody.replaceChildren(element('div', schedules.length > 1 && element('p', `Of ${view.name}.`), modelCards(view)));
  };
  const choice = element('select.control', schedules.map(({name}) => element('option', name)));
  choice.onchange = () => {
    show(choice.selectedIndex);
    drawCharts();
  };
  show(0);
  return [
    section('schedule', title, schedules.length > 1 && element('label', 'Instance ', choice), scheduleBody),
    section('models', 'Signals and models', modelsBody),
  ];
}
