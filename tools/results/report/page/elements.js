// Small builders, and the wording of numbers. Text from the campaign only ever becomes text nodes.

// `spec` is a tag with classes, such as 'div.card'. Children may be nested; false and null are
// skipped.
function element(spec, ...children) {
  const [tag, ...classes] = spec.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) node.append(child);
  }
  return node;
}

function button(spec, label, onclick) {
  return Object.assign(element(`button${spec}`, label), {type: 'button', onclick});
}

function section(id, title, ...children) {
  return Object.assign(element('section', element('h2', title), children), {id});
}

function card(title, explanation, ...children) {
  return element('div.card', element('h3', title), explanation && element('p', explanation), children);
}

function notice({text, command}) {
  return element('div.notice', text, command && element('pre.command', command));
}

function tile(label, value, detail, style = '') {
  return element(`div.tile${style}`, element('span', label), element('b', value), element('small', detail));
}

function swatch(colour) {
  const node = element('span.swatch');
  node.style.background = colour;
  return node;
}

function shareBar(share, colour = '') {
  const filled = element('span');
  Object.assign(filled.style, {width: `${100 * share}%`, background: colour});
  return [percent(share), element('span.bar', filled)];
}

// Lists in the page may have been cut to keep it small.
function omitted(shown, total, what) {
  return shown < total &&
      element('p', `The page holds ${count(shown)} of ${count(total)} ${what}. `,
              element('code', 'adarare report --json'), ' prints them all.');
}

const UNKNOWN = '–';
const known = format => value => value === null || value === undefined ? UNKNOWN : format(value);
const WHOLE = new Intl.NumberFormat('en', {maximumFractionDigits: 0});
const COMPACT = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 3});

const count = known(WHOLE.format);
const compact = known(COMPACT.format);
const decimal = known(value => value.toFixed(3));
const percent = known(share => `${(100 * share).toFixed(1)}%`);
const date = known(ms => `${new Date(ms).toISOString().slice(0, 16).replace('T', ' ')} UTC`);
const plural = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;
const sum = values => values.reduce((total, value) => total + value, 0);
const ratio = (part, whole) => whole > 0 ? part / whole : 0;

const TIME_UNITS = [
  {seconds: 86400, short: 'd', name: 'days'},
  {seconds: 3600, short: 'h', name: 'hours'},
  {seconds: 60, short: 'min', name: 'minutes'},
  {seconds: 1, short: 's', name: 'seconds'},
];

const duration = known(seconds => {
  const index = TIME_UNITS.findIndex(unit => seconds >= unit.seconds);
  const [unit, smaller] = TIME_UNITS.slice(index);
  if (!smaller) return `${Number(seconds.toFixed(seconds < 10 ? 1 : 0))} s`;
  const rest = Math.floor(seconds % unit.seconds / smaller.seconds);
  return `${Math.floor(seconds / unit.seconds)} ${unit.short}${rest ? ` ${rest} ${smaller.short}` : ''}`;
});

// The first six stay distinct under the common kinds of colour blindness.
const PALETTE = ['#0072b2', '#e69f00', '#009e73', '#d55e00', '#cc79a7', '#4d4d6b',
                 '#56b4e9', '#8c6d31', '#7b4fc9', '#8aa000'];
const colourOf = index => PALETTE[index % PALETTE.length];
