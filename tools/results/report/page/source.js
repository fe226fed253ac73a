// A source file with its lines coloured by coverage, shown over the page.

const NO_TEXT = {
  missing: 'The source file was not found. To see it here, write the report again with --source DIR.',
  different: 'The file of this name is not the one that was compiled. Give the right folder with --source DIR.',
  large: 'The page has no room for this file’s text.',
};

function sourceLines(file, currentLine) {
  const tallies = new Map(file.lines.map(([line, edges, covered]) => [line, {edges, covered}]));
  const numbers = file.text ? file.text.map((_, index) => index + 1) : [...tallies.keys()];
  return numbers.map(number => {
    const tally = tallies.get(number);
    const row = element('div', element('span', number), element('span', tally && `${tally.covered}/${tally.edges}`),
                        file.text?.[number - 1]);
    if (tally) row.classList.add(tally.covered === 0 ? 'missed' : tally.covered < tally.edges ? 'partly' : 'covered');
    row.classList.toggle('current', number === currentLine);
    return row;
  });
}

function showSource(file, line) {
  const dialog = element('dialog',
      button('.control', 'Close', () => dialog.close()),
      element('h3', file.file),
      element('p.key', element('span.covered', 'all covered'), element('span.partly', 'some'),
              element('span.missed', 'none'),
              'The second column is covered edges out of those that start on the line. Other lines have none.'),
      !file.text && notice({text: NO_TEXT[file.no_text] ?? 'The source was left out of this page.'}),
      file.edited && notice({text: 'This file is newer than the program, so the lines may have moved.'}),
      element('div.source', sourceLines(file, line)));
  dialog.onclose = () => dialog.remove();
  dialog.onclick = event => event.target === dialog && dialog.close();
  document.body.append(dialog);
  dialog.showModal();
  dialog.querySelector('.current')?.scrollIntoView({block: 'center'});
}

// Returns a function that gives a place's link into its file, or its bare name.
function sourceLinker(files) {
  const byName = new Map(files.map(file => [file.file, file]));
  return place => {
    const file = byName.get(place.file);
    const label = placeText(place.line ? {...place, file: place.file.split('/').at(-1)} : place);
    if (!file?.lines) return element('code', label);
    return Object.assign(button('.link', label, () => showSource(file, place.line)), {title: place.file});
  };
}
