// Coverage of the source, as `adarare coverage` stored it, and of the program, from its map.

const shareOf = ({covered, total}) => total > 0 ? covered / total : null;
const partOf = ({covered, total}, one, many) => `${count(covered)} of ${plural(total, one, many)}`;

// Without the source's figures, the count is only of what survived the link, and must say so.
function coverageTile(code) {
  const measured = code.source_coverage;
  if (measured) {
    return tile('Source covered', percent(shareOf(measured.total.lines)),
                partOf(measured.total.lines, 'line') + (measured.outdated ? ', by an earlier corpus' : ''));
  }
  return code.source && tile('Linked code covered', percent(ratio(code.covered, code.edges)),
      ['of the program’s edges. For the source, run ', element('code', 'adarare coverage')]);
}

const sourceColumns = [
  numberColumn('Lines', row => row.lines.total),
  numberColumn('Not run', row => row.lines.total - row.lines.covered),
  numberColumn('Lines run', row => shareOf(row.lines), known(share => shareBar(share))),
  numberColumn('Functions run', row => shareOf(row.functions), percent),
  numberColumn('Branches taken', row => shareOf(row.branches), percent),
];

function sourceCoverageCards({source_coverage: measured, coverage_command: command}) {
  if (!measured) {
    return notice({command, text: 'Edges count only the code that is left after inlining and linking, so a ' +
        'function that no harness calls is not among them. To measure how much of the source ran:'});
  }
  const {lines, functions, branches} = measured.total;
  return [
    card('How much of the source ran',
        `Measured on ${date(measured.unix_ms)}, over every library that the build script made` +
        (measured.left_out_total > 0 ? `, without ${plural(measured.left_out_total, 'file')} of harnesses, tests or excluded code.` : '.'),
        measured.outdated && notice({command, text: 'These figures are older than the corpus. To measure again:'}),
        measured.warnings.map(text => notice({text: `When this was measured, ${text}`})),
        element('div.tiles',
            tile('Lines', percent(shareOf(lines)), partOf(lines, 'line')),
            tile('Functions', percent(shareOf(functions)), partOf(functions, 'function')),
            tile('Branches', percent(shareOf(branches)), partOf(branches, 'branch', 'branches'))),
        measured.harnesses.length > 1 &&
            table([textColumn('Harness, alone', row => row.name), ...sourceColumns], measured.harnesses, 10),
        table([textColumn('File', row => row.file), ...sourceColumns], measured.files, 10),
        omitted(measured.files.length, measured.files_total, 'files')),
    measured.unreachable_total > 0 && card('What no harness can reach',
        `No input can run ${plural(measured.unreachable_total, 'function')}, with ` +
        `${plural(measured.unreachable_lines, 'line')}. A new harness gains the most from the first rows.`,
        table([
          textColumn('Function', row => row.function, row => element('code', row.function)),
          textColumn('Source', row => `${row.file}:${row.line}`),
          numberColumn('Lines', row => row.lines),
        ], measured.unreachable, 10),
        omitted(measured.unreachable.length, measured.unreachable_total, 'functions')),
  ];
}

const coverageColumns = [
  numberColumn('Edges', row => row.edges),
  numberColumn('Uncovered', row => row.edges - row.covered),
  numberColumn('Covered', row => ratio(row.covered, row.edges), share => shareBar(share)),
];

function blockersCard(code, link) {
  const title = 'Where the fuzzer is stuck';
  if (code.blockers.length === 0) {
    return card(title, code.covered === code.edges ? 'Nowhere: every edge is covered.'
        : 'No covered branch leads to the uncovered code. It is unused, or only called through pointers.');
  }
  const textAt = ({file, line}) => code.files.find(each => each.file === file)?.text?.[line - 1]?.trim();
  const missed = row => row.kind === 'call'
      ? ['The call of ', element('code', row.missed.function), ' ', link(row.missed),
         row.reached.line > 0 && element('small', 'some way after ', link(row.reached))]
      : [row.missed.line ? link(row.missed) : 'A branch without a line number',
         element('small', element('code', textAt(row.missed)?.slice(0, 70)))];
  const where = row => row.kind === 'call' ? row.reached : row.missed;
  const behind = row => row.functions.join(', ') +
      (row.function_count > row.functions.length ? ` and ${count(row.function_count - row.functions.length)} more` : '');
  return card(title,
      'Branches that inputs reached but never took, ranked by the uncovered edges behind them. The branch is ' +
      'on the line shown or shortly before it. A seed or a token that opens the first rows gains the most.',
      table([
        textColumn('In function', row => where(row).function, row => [
          element('code', where(row).function),
          row.copies > 1 && element('small', `and ${plural(row.copies - 1, 'other function')} with a copy`),
        ]),
        textColumn('Never reached', row => placeText(row.missed), missed),
        numberColumn('Edges\u00a0behind\u00a0it', row => row.edges),
        textColumn('They are in', behind, row => element('code', behind(row))),
      ], code.blockers, 10));
}

function functionsCard(code, link) {
  return card('By function', 'Most uncovered first. A function that the compiler inlined counts as part of its caller.',
      table([
        textColumn('Function', row => row.function, row => element('code', row.function)),
        textColumn('Source', placeText, link),
        ...coverageColumns,
      ], code.functions),
      omitted(code.functions.length, code.functions_total, 'functions'));
}

function filesCard(code, link) {
  const title = 'By source line';
  if (code.files_total === 0) {
    return card(title, 'The target has no line numbers. Build it with -g, and name that build after “--”.');
  }
  return card(title, 'Choose a file to see its lines. Only lines on which an edge starts are counted.',
      table([
        textColumn('File', row => row.file, row => link({file: row.file})),
        numberColumn('Lines', row => row.line_count),
        numberColumn('Lines reached', row => row.lines_reached),
        ...coverageColumns,
      ], code.files),
      omitted(code.files.filter(file => file.lines).length, code.files_total, 'files’ lines'));
}

function clonesCard(code, link) {
  const title = 'What the clones added';
  const {clones} = code;
  const notices = code.clone_notices.map(notice);
  if (!clones) return card(title, null, notices);
  if (clones.count === 0) {
    return card(title, [
      'This build has no clones. ',
      clones.policy === 'off' ? 'It was linked with ADARARE_CS_POLICY=off.' : 'The compiler found no call worth one.',
    ]);
  }
  return card(title,
      'A clone is a copy of a function for one caller, with edges of its own. So the fuzzer keeps an input that ' +
      'reaches old code by a new route. The rest of this section counts all copies of an edge as one.',
      notices,
      element('div.tiles',
          tile('Clones that ran', count(clones.entered), `of ${count(clones.count)}`),
          tile('Edges covered, by route', count(clones.covered_ids), `of ${count(clones.ids)} in the map`),
          tile('Without clones', count(clones.covered), `of ${count(clones.edges)}`),
          tile('Added by clones', `+${count(clones.covered_ids - clones.covered)}`,
               `${percent(ratio(clones.covered_ids - clones.covered, clones.covered))} more to tell inputs apart`)),
      clones.list.length > 0 && table([
        textColumn('Clone of', row => row.function, row => element('code', row.function)),
        textColumn('For the call in', row => row.caller, row => [element('code', row.caller), ' ', link(row)]),
        numberColumn('Edges', row => row.edges),
        numberColumn('Covered', row => row.covered),
        numberColumn('In no other copy', row => row.only_here),
      ], clones.list, 10),
      omitted(clones.list.length, clones.entered, 'clones that ran'));
}

function blockersSection({code}, link) {
  return code.source && section('blockers', 'Blockers', blockersCard(code, link));
}

function codeSection({code, status}, link) {
  if (!code.source) {
    return section('code', 'Code coverage', (code.source_coverage || hasHarnesses(status)) && sourceCoverageCards(code),
                   code.notices.map(notice));
  }
  return section('code', 'Code coverage',
      sourceCoverageCards(code),
      element('p', `The campaign covered ${count(code.covered)} of the ${plural(code.edges, 'edge')} in `,
              element('code', code.program.split('/').at(-1)),
              code.source === 'replay' ? ', measured by running its corpus again.' : ', by its own records.',
              ' Code that only crashing or hanging inputs reach counts as uncovered.'),
      code.notices.map(notice),
      functionsCard(code, link), filesCard(code, link), clonesCard(code, link));
}
