// Charts over fuzzing time. They zoom together.
//
// dygraphs writes its labels as HTML, so it is never given a name from the campaign: legends and
// lane names are made here.

const charts = [];
const undrawnCharts = [];

// A chart needs its size, so it is drawn once its element is in the page.
function drawCharts() {
  for (const gone of charts.filter(chart => !chart.plot.isConnected)) {
    gone.graph.destroy();
    charts.splice(charts.indexOf(gone), 1);
  }
  undrawnCharts.splice(0).forEach(draw => draw());
}

// `end` is where the axis ends, and `resumes` are marked on it; both in seconds.
function timeAxis(end, resumes = []) {
  const unit = TIME_UNITS.find(each => end >= 2.5 * each.seconds) ?? TIME_UNITS.at(-1);
  return {end, resumes, unit};
}

function markResumes(context, area, graph, axis) {
  context.save();
  context.strokeStyle = '#7a8696';
  context.setLineDash([4, 4]);
  context.beginPath();
  for (const time of axis.resumes) {
    const x = Math.round(graph.toDomXCoord(time / axis.unit.seconds)) + 0.5;
    if (x < area.x) continue;
    context.moveTo(x, area.y);
    context.lineTo(x, area.y + area.h);
  }
  context.stroke();
  context.restore();
}

function zoomAll(source) {
  for (const {graph, axis} of charts) {
    const dateWindow = source.graph.isZoomed('x')
        ? source.graph.xAxisRange().map(x => x * source.axis.unit.seconds / axis.unit.seconds)
        : [0, axis.end / axis.unit.seconds];
    graph.updateOptions({dateWindow});
  }
}

// Each of `rows` is a time in seconds and then a value for each series.
function plotOf(axis, rows, height, options, yAxis) {
  const plot = element('div.plot');
  plot.style.height = `${height}px`;
  const chart = {plot, axis};
  const lines = {axisLineColor: '#b8c1cc', gridLineColor: '#b8c1cc', axisLabelFontSize: 11};
  undrawnCharts.push(() => {
    chart.graph = new Dygraph(plot, rows.map(([time, ...values]) => [time / axis.unit.seconds, ...values]), {
      labels: rows[0].map((_, column) => `column ${column}`),
      legend: 'never',
      xlabel: `Fuzzing time (${axis.unit.name})`,
      xLabelHeight: 16,
      dateWindow: [0, axis.end / axis.unit.seconds],
      rightGap: 18,
      axes: {
        x: {...lines, drawGrid: false, axisLabelWidth: 34, pixelsPerLabel: 50,
            axisLabelFormatter: x => String(Number(x.toPrecision(6)))},
        y: {...lines, axisLabelWidth: 56, pixelsPerLabel: 28, axisLabelFormatter: y => compact(y), ...yAxis},
      },
      underlayCallback: (context, area, graph) => markResumes(context, area, graph, axis),
      zoomCallback: () => zoomAll(chart),
      ...options,
    });
    charts.push(chart);
  });
  return chart;
}

// The series may each have times of their own.
function joinedRows(series) {
  const rows = new Map();
  series.forEach(({times, values}, column) => times.forEach((time, index) => {
    if (!rows.has(time)) rows.set(time, [time, ...series.map(() => null)]);
    rows.get(time)[column + 1] = values[index];
  }));
  return [...rows.values()].sort((a, b) => a[0] - b[0]);
}

function valueAt({times, values}, time) {
  return values[times.findLastIndex(each => each <= time)];
}

// A series has a `label`, a `colour`, `times` and `values`, and may be `faint`.
function lineChart(axis, series, {ylabel, height = 220, format = count, steps = false}) {
  const rows = joinedRows(series);
  const moment = element('span.moment', axis.resumes.length > 0 && ylabel && '┆ resumed');
  const restingText = moment.textContent;
  const readings = series.map(() => element('b'));
  const read = time => {
    moment.textContent = time === null ? restingText : `at ${duration(time)}`;
    series.forEach((each, index) => {
      readings[index].textContent = time === null ? '' : ` ${format(valueAt(each, time))}`;
    });
  };
  const chart = plotOf(axis, rows, height, {
    ylabel,
    yLabelWidth: 16,
    colors: series.map(each => each.colour),
    series: Object.fromEntries(series.map((each, index) => [`column ${index + 1}`, {
      strokeWidth: each.faint ? 1 : 1.8,
      drawPoints: each.times.length === 1,
      pointSize: 3,
    }])),
    connectSeparatedPoints: true,
    includeZero: true,
    stepPlot: steps,
    fillGraph: series.length === 1,
    fillAlpha: 0.1,
    highlightCallback: (event, x, points, row) => read(rows[row][0]),
    unhighlightCallback: () => read(null),
  }, ylabel ? {} : {axisLabelWidth: 36, pixelsPerLabel: 22});

  const entries = series.map((each, index) => {
    const entry = button('', [swatch(each.colour), each.label, readings[index]], () => {
      const shown = !chart.graph.visibility()[index];
      chart.graph.setVisibility(index, shown);
      entry.setAttribute('aria-pressed', shown);
    });
    return entry;
  });
  return [element('div.legend', entries, moment), chart.plot];
}

// A lane has a `label`, a `colour`, and its `shares` of equal stretches of the time until `end`.
function laneChart(axis, lanes, end) {
  const LANE_HEIGHT = 26;
  const LABEL_WIDTH = 130;
  const paint = ({drawingContext: context, dygraph: graph, plotArea: area}) => {
    const xOf = (cell, cells) => Math.round(graph.toDomXCoord(end * cell / cells / axis.unit.seconds));
    lanes.forEach(({colour, shares}, index) => {
      const pitch = area.h / lanes.length;
      const floor = area.y + (index + 1) * pitch - 3;
      context.fillStyle = '#8894a41c';
      context.fillRect(area.x, floor, area.w, 5 - pitch);
      context.fillStyle = colour;
      shares.forEach((share, cell) => {
        const left = xOf(cell, shares.length);
        context.fillRect(left, floor, xOf(cell + 1, shares.length) - left, (5 - pitch) * share);
      });
    });
  };
  const asHtml = text => element('span', text.length > 22 ? `${text.slice(0, 21)}…` : text).innerHTML;
  const ticks = lanes.map(({label}, index) => ({v: lanes.length - index - 0.5, label: asHtml(label)}));
  return plotOf(axis, [[0, 0], [end, 0]], lanes.length * LANE_HEIGHT + 40,
                {plotter: paint, highlightCircleSize: 0},
                {valueRange: [0, lanes.length], ticker: () => ticks, drawGrid: false,
                 axisLabelWidth: LABEL_WIDTH}).plot;
}
