// Fills the page from the run's data: its headline figures, tables over time, and how it was run.
'use strict';

// What the plugin says of a name, which may be a vector's component.
function describe({descriptions}, name) {
  const declared = [name, name.replace(/_[xyz]$/, '')].find(key => Object.hasOwn(descriptions, key));
  return descriptions[declared] ?? '';
}

function setText(id, text) {
  document.getElementById(id).textContent = text;
}

function formatSeconds(seconds) {
  const [size, unit] = seconds < 120 ? [1, 's'] : seconds < 7200 ? [60, 'min'] : [3600, 'h'];
  return `${formatNumber(seconds / size, 3)} ${unit}`;
}

function showHeadline({summary, problem}) {
  document.title = `${problem.title} – Halocline report`;
  setText('title', problem.title);
  setText('about', problem.about);
  setText(
      'status', {stopped: 'Stopped early', blew_up: 'Diverged'}[summary.status] ?? (summary.steady ? 'Steady' : ''));
  const rate = summary.cell_updates_per_second;
  const figures = {
    'Plugin': summary.plugin,
    'Cells': problem.grid.cells.slice(0, problem.grid.dims).map(formatCount).join(' × '),
    'Precision': summary.precision,
    'Simulated time': formatNumber(summary.time),
    'Steps': formatCount(summary.steps),
    'Time step': formatNumber(summary.dt, 4),
    'Wall time': formatSeconds(summary.wall_seconds),
    'Speed': rate < 1e9 ? `${formatNumber(rate / 1e6, 3)} Mcell/s` : `${formatNumber(rate / 1e9, 3)} Gcell/s`,
  };
  for (const [name, value] of Object.entries(figures)) {
    const figure = addElement(document.getElementById('figures'), 'div');
    addElement(figure, 'dt', '', name);
    addElement(figure, 'dd', '', value);
  }
}

// Gives a table's times and columns, and hides its section if there are none.
function openTable(section, table, numbers, isSelected = () => true) {
  const times = numbers.doubles(table.times);
  const columns = table.columns.filter(isSelected).map(({name, values}) => ({name, values: numbers.doubles(values)}));
  section.hidden = times.length === 0 || columns.length === 0;
  if (table.thinned) section.querySelector('.note').textContent = `Thinned; ${section.id}.csv holds every value.`;
  return {times, columns: section.hidden ? [] : columns};
}

function showDiagnostics(section, {problem, diagnostics, numbers}) {
  const {times, columns} = openTable(section, diagnostics, numbers, ({name}) => name !== 'energy' || problem.hasEnergy);
  for (const {name, values} of columns) {
    const [low, high] = extent(values);
    // The drift of a conserved quantity would vanish in its leading digits.
    const drifts = low < high && high - low < 1e-4 * Math.abs(values[0]);
    const ys = drifts ? values.map(value => value - values[0]) : values;
    const card = drifts ? addCard(section, name, `Change from ${formatNumber(values[0], 12)}`) :
                          addCard(section, name, describe(problem, name));
    addElement(card.aside, 'span', '', `last value ${formatNumber(values.at(-1))}`);
    const plot = new CurvePlot(card.figure, 't', extent(times));
    const show = logarithmic => plot.show([{label: name, xs: times, ys}], {logarithmic, legend: false});
    show(false);
    if (!(low > 0 && high > 100 * low)) continue;
    const label = addElement(card.aside, 'label', '', ' · ');
    Object.assign(addElement(label, 'input'), {type: 'checkbox', onchange: event => show(event.target.checked)});
    label.append(' log');
  }
}

// A line of probes as a map of position against time, like a seismic gather.
function showGather(card, times, traces) {
  const [xRange, width] = [extent(times), 1000];
  const values = new Float64Array(width * traces.length);
  for (let i = 0, row = 0; i < width; ++i) {
    while (row + 1 < times.length && times[row] < xRange[0] + (xRange[1] - xRange[0]) * (i + 0.5) / width) ++row;
    traces.forEach((trace, j) => values[j * width + i] = trace.ys[row]);
  }
  const halfGap = (traces[1].number - traces[0].number) / 2;
  const yRange = [traces[0].number - halfGap, traces.at(-1).number + halfGap];
  // The traces next to a source would outshine all others, so the strongest values saturate.
  const sorted = values.filter(Number.isFinite).sort();
  const outliers = Math.floor(sorted.length / 200);
  const range = extent(sorted.subarray(outliers, sorted.length - outliers));
  const colours = coloursFor(range);
  const axes = {x: {title: 't', range: xRange}, y: {title: 'probe', range: yRange}};
  new MapPlot(addElement(card.figure, 'div', 'maps'), {...axes, shape: 1.7, readout: card.aside})
      .show({width, height: traces.length, channels: [values], xRange, yRange}, colourRange(range, colours), colours);
}

function showProbes(section, {problem, probes, numbers}) {
  const {times, columns} = openTable(section, probes, numbers);
  const traces = columns.map(({name, values}) => {
    const [, label, line, number, field] = name.match(/^((.*?)(?:\[(\d+)\])?)\.([^.]*)$/s) ?? [name, name, name, 0, ''];
    return {label, line, number: Number(number), field, xs: times, ys: values};
  });
  const distinct = (list, key) => new Set(list.map(trace => trace[key]));
  for (const field of distinct(traces, 'field')) {
    const ofField = traces.filter(trace => trace.field === field);
    const lines = [...distinct(ofField, 'line')].map(line => ofField.filter(trace => trace.line === line));
    const isGather = line => line.length > curveColours.length && times.length > 1;
    const curves = lines.filter(line => !isGather(line)).flat();
    if (curves.length > 0) {
      new CurvePlot(addCard(section, field, describe(problem, field)).figure, 't', extent(times)).show(curves);
    }
    for (const line of lines.filter(isGather))
      showGather(addCard(section, field, `Along ${line[0].line}`), times, line);
  }
}

function showDetails({summary, problem}) {
  const total = summary.devices.reduce((sum, worker) => sum + worker.cells, 0);
  summary.devices.forEach(({name, cells}, i) => {
    const row = addElement(document.getElementById('devices'), 'tr');
    for (const cell of [i, name, formatCount(cells), `${(100 * cells / total).toFixed(1)}%`])
      addElement(row, 'td', '', cell);
  });
  setText('engine', `Sweep: ${summary.sweep}. Time steps per pass over memory: ${summary.fuse}.`);
  setText('config', problem.config);
  setText('plugin', problem.plugin);
}

document.addEventListener('DOMContentLoaded', () => {
  const run = JSON.parse(document.getElementById('run').textContent);
  run.numbers = new Numbers(document.getElementById('numbers').textContent);
  showHeadline(run);
  showDetails(run);
  showFields(document.getElementById('fields'), run);
  showProbes(document.getElementById('probes'), run);
  showDiagnostics(document.getElementById('diagnostics'), run);
});
