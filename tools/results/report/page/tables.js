// Tables that sort by any column. A long one shows its first rows, with a filter.

// `value` gives what a column sorts and filters by, and `show` what its cell holds.
const textColumn = (title, value, show = value) => ({title, value, show});
const numberColumn = (title, value, format = count) =>
    ({title, value, show: row => format(value(row), row), isNumber: true});

function table(columns, rows, firstRows = 15) {
  const MORE_ROWS = 200;
  const cellSpec = (tag, column) => column.isNumber ? `${tag}.number` : tag;
  const body = element('tbody');
  const filter = Object.assign(element('input.control'), {type: 'search', placeholder: 'Filter'});
  filter.setAttribute('aria-label', 'Filter');
  let sorted = rows;
  let limit = firstRows;
  const more = button('.control', '', () => {
    limit += MORE_ROWS;
    fill();
  });

  function fill() {
    const wanted = filter.value.toLowerCase();
    const matching = sorted.filter(row => !wanted || columns.some(
        column => !column.isNumber && String(column.value(row)).toLowerCase().includes(wanted)));
    body.replaceChildren(...matching.slice(0, limit).map(
        row => element('tr', columns.map(column => element(cellSpec('td', column), column.show(row))))));
    more.hidden = matching.length <= limit;
    more.textContent = `Show more of the ${count(matching.length)} rows`;
  }

  function sortBy(column, heading) {
    const before = heading.getAttribute('aria-sort');
    const falling = before ? before === 'ascending' : Boolean(column.isNumber);
    headings.forEach(other => other.removeAttribute('aria-sort'));
    heading.setAttribute('aria-sort', falling ? 'descending' : 'ascending');
    const key = row => column.value(row) ?? (column.isNumber ? -Infinity : '');
    sorted = [...rows].sort((a, b) => ((key(a) > key(b)) - (key(a) < key(b))) * (falling ? -1 : 1));
    fill();
  }

  const headings = columns.map(column => {
    const heading = element(cellSpec('th', column), button('', column.title, () => sortBy(column, heading)));
    return heading;
  });
  filter.oninput = fill;
  fill();
  return [
    rows.length > firstRows && filter,
    element('div.scroller', element('table', element('thead', element('tr', headings)), body)),
    more,
  ];
}
