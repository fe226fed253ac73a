// What the models were shown, and what they made of it.

const SIGNALS = new Map(Object.entries({
  x_vc: 'Rate of new coverage',
  x_vr: 'Rate of rare edges hit',
  x_thrpt: 'Speed',
  x_q: 'Queue over its active part',
  x_pf: 'Share of favoured seeds',
  x_pto: 'Share of timeouts',
  win_mean: 'Recent mean reward',
  win_var: 'Variance of recent rewards',
  cov_velocity: 'Rate of new coverage',
  slope: 'Slope of recent rewards',
  mk_z: 'Strength of the trend',
  horizon_ratio: 'Last 4 rewards against the window',
  horizon2_ratio: 'Last 2 rewards against the window',
  horizon8_ratio: 'Last 8 rewards against the window',
  rounds_since_improve: 'Turns since a find',
  time_since_run: 'Time since it last ran',
  elapsed_frac: 'Share of the budget spent',
  g_rarity: 'Rarity of its new edges',
  g_sec: 'Memory handling in its new edges',
  g_bug: 'Its crashes',
  ctx_unc: 'Uncertainty',
}));
const signalName = key => SIGNALS.get(key) ?? key;

function signalsCard(view) {
  const signals = Object.entries(view.signals);
  const varies = ([, values]) => values.some(value => value !== values[0]);
  const steady = signals.filter(signal => !varies(signal));
  const axis = view.axis;
  return card('Context signals',
      view.isEnsemble ? 'The state of the chosen engine at each decision, which its model predicts the reward from.'
                      : 'The state of the campaign as the models saw it. Each is smoothed, has no unit, and runs from 0 to 3.',
      element('div.multiples', signals.filter(varies).map(([key, values]) => element('div',
          element('h4', signalName(key)),
          lineChart(axis, [{label: key, colour: colourOf(0), times: view.time_sec, values}],
                    {height: 120, format: decimal})))),
      steady.length > 0 && element('p', 'These never changed: ',
          steady.map(([key, values]) => `${signalName(key).toLowerCase()} (${key} = ${values[0]})`).join(', '), '.'));
}

// Blue for a positive value and orange for a negative one, in full colour at `largest`.
function heatCell(largest) {
  return known(value => {
    const cell = element('span.heat', decimal(value));
    cell.style.background = `rgba(${value < 0 ? '230, 130, 0' : '0, 114, 178'}, ${0.45 * ratio(Math.abs(value), largest)})`;
    return cell;
  });
}

function coefficientsCard(view) {
  const title = 'What each model learned';
  if (!view.models) {
    return card(title, null, notice({text: 'The models cannot be rebuilt, because .adarare_config.json is ' +
        'missing or damaged, or rows are missing from the log. Copy the instance’s folder with its hidden files.'}));
  }
  const rows = view.ran.map(arm => ({...arm, ...view.models[arm.index]}));
  const largest = Math.max(...rows.flatMap(row => row.coefficients.map(Math.abs)));
  return card(title,
      'The reward that an arm expects is the sum of each signal times its weight here. Blue raises it and orange ' +
      'lowers it. Old windows fade, and an arm with few samples has weights near 0.',
      table([
        contenderColumn(view),
        ...Object.keys(view.signals).map((key, index) =>
            numberColumn(signalName(key), row => row.coefficients[index], heatCell(largest))),
        numberColumn('Samples', row => row.samples, samples => samples.toFixed(1)),
      ], rows));
}

// The engines' models weigh random features of the signals, so their weights would tell nothing.
function correlationsCard(view) {
  const title = 'Which signals went with reward';
  const rows = Object.keys(view.signals).map((key, index) => ({key, index}))
      .filter(({index}) => view.ran.some(engine => engine.correlations[index] !== null));
  if (rows.length === 0) {
    return card(title, 'This needs an engine with at least five turns, and rewards that differ. Let the ensemble run for longer.');
  }
  return card(title,
      'The correlation, from −1 to 1, between a signal as an engine’s model saw it and the reward that followed. ' +
      'It describes what the model was trained on. Over few turns it is mostly chance.',
      table([
        textColumn('Signal', row => signalName(row.key), row => [signalName(row.key), ' ', element('code', row.key)]),
        ...view.ran.map(engine => numberColumn(engine.label, row => engine.correlations[row.index], heatCell(1))),
      ], rows));
}

function expectationsCard(view) {
  const title = 'What each model expected';
  if (!view.ran.some(each => each.expected_reward.some(value => value !== 0))) {
    return card(title, `Every estimate was 0: either nothing was rewarded yet, or the ${view.policy} policy makes none.`);
  }
  const series = view.ran.map(({label, colour, expected_reward}) =>
      ({label, colour, times: view.time_sec, values: expected_reward}));
  return card(title,
      `How each ${view.words.contender} was rated at each decision, before any allowance for trying uncertain ones.`,
      lineChart(view.axis, series, {ylabel: 'Expected reward', format: decimal}),
      view.isEnsemble && table([
        contenderColumn(view),
        numberColumn('Latest estimate', row => row.last_mean, decimal),
        numberColumn('Its uncertainty', row => row.last_width, decimal),
      ], view.ran));
}

function modelCards(view) {
  return [
    view.hasCharts && signalsCard(view),
    view.isEnsemble ? correlationsCard(view) : coefficientsCard(view),
    view.hasCharts && expectationsCard(view),
  ];
}
