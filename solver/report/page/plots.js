// The two kinds of plot, both on Chart.js: curves, and a colour map with its colour bar.
'use strict';

const curveColours = ['#1668a8', '#d9620d', '#14906b', '#b8467f', '#7357b5', '#b08a00', '#3aa6d0', '#5b6877'];

// 256 colours through evenly spaced anchors.
function colourScale(...anchors) {
  const parts = anchors.map(hex => [16, 8, 0].map(shift => hex >> shift & 255));
  return Array.from({length: 256}, (_, i) => {
    const position = i / 255 * (parts.length - 1);
    const below = Math.min(Math.floor(position), parts.length - 2);
    return parts[below].map((part, k) => Math.round(part + (position - below) * (parts[below + 1][k] - part)));
  });
}

const viridis = colourScale(0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725);
const blueToRed = colourScale(0x0b3a70, 0x2f79b5, 0x92c5de, 0xf7f7f7, 0xf4a582, 0xc53e3d, 0x6b0a20);
const greys = colourScale(0x000000, 0xffffff);

// Values that swing both ways get white at zero.
function coloursFor([low, high]) {
  return Math.min(-low, high) > 0.1 * Math.max(-low, high) ? blueToRed : viridis;
}

function colourRange([low, high], colours) {
  const size = Math.max(-low, high);
  return widened(colours === blueToRed ? [-size, size] : [low, high]);
}

// Text only ever enters the page through here and textContent, so it stays text.
function addElement(parent, tag, className = '', text = '') {
  return parent.appendChild(Object.assign(document.createElement(tag), {className, textContent: text}));
}

function addCard(section, title, subtitle) {
  const figure = addElement(section.querySelector('.cards'), 'figure', 'card');
  const caption = addElement(figure, 'figcaption');
  addElement(caption, 'b', '', title);
  addElement(caption, 'span', '', subtitle);
  return {figure, aside: addElement(caption, 'span', 'aside')};
}

// Chart.js's own ticks crowd the ends of a given range, and on some logarithmic ranges it never finishes them.
for (const [type, forth, back] of [['linear', Number, Number], ['logarithmic', Math.log10, power => 10 ** power]]) {
  Chart.registry.getScale(type).prototype.buildTicks = function() {
    const count = Math.max(4, this.isHorizontal() ? this.chart.width / 85 : this.chart.height / 42);
    return roundValues(forth(this.min), forth(this.max), count).map(value => ({value: back(value)}));
  };
}

function axis(title, [min, max], options = {}) {
  return {
    type: 'linear',
    min,
    max,
    title: {display: title !== '', text: title},
    grid: {color: '#e9edf2', borderColor: '#9aa6b2', tickColor: '#9aa6b2', tickLength: 5},
    ticks: {
      maxRotation: 0,
      padding: 4,
      callback(value) {
        const size = Math.max(Math.abs(this.min), Math.abs(this.max));
        return this.type === 'linear' ? formatNumber(value, 14, size >= 1e6 || size < 2e-3) : formatNumber(value, 3);
      },
    },
    ...options,
  };
}

function addChart(parent, options, plugins = []) {
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  Chart.defaults.color = '#44505e';
  const fixed = {animation: false, parsing: false, maintainAspectRatio: false};
  return new Chart(addElement(parent, 'canvas'), {type: 'scatter', options: {...fixed, ...options}, plugins});
}

class CurvePlot {
  constructor(parent, xTitle, xRange) {
    const tooltip = {
      callbacks: {
        title: ([item]) => `${xTitle} = ${formatNumber(item.raw.x)}`,
        label: item => `${item.dataset.label}: ${formatNumber(item.raw.y)}`,
      }
    };
    this.chart = addChart(addElement(parent, 'div', 'lines'), {
      scales: {x: axis(xTitle, widened(xRange)), y: axis('', [0, 1])},
      layout: {padding: {right: 12}},
      interaction: {mode: 'nearest', intersect: false},
      plugins: {legend: {align: 'end', labels: {boxHeight: 0, boxWidth: 22}}, tooltip},
    });
  }

  // A curve has `label`, `xs`, `ys`, and perhaps a `style` of Chart.js's.
  show(curves, {range = extent(...curves.map(curve => curve.ys)), logarithmic = false, legend = true} = {}) {
    this.chart.data.datasets =
        curves.map(({label, xs, ys, style}, i) => ({
                     label,
                     data: Array.from(xs, (x, k) => ({x, y: Number.isFinite(ys[k]) ? ys[k] : NaN})),
                     showLine: true,
                     clip: 4,
                     borderColor: curveColours[i % curveColours.length],
                     borderWidth: curves.length > 4 ? 1.25 : 2,
                     borderJoinStyle: 'round',
                     pointRadius: xs.length <= 24 ? 2.5 : 0,
                     pointBackgroundColor: context => context.dataset.borderColor,
                     ...style,
                   }));
    const [min, max] = logarithmic ? [range[0] / 1.3, range[1] * 1.3] : widened(range, 0.05);
    const {options} = this.chart.config;
    options.scales.y = axis('', [min, max], {type: logarithmic ? 'logarithmic' : 'linear'});
    options.plugins.legend.display = legend && curves.length <= 2 * curveColours.length;
    this.chart.update();
  }
}

class MapPlot {
  // `x` and `y` have a `title` and a `range`. `shape` is the width over the height; `marks` are points to circle.
  constructor(parent, {x, y, shape, heading = '', downwards = false, hasBar = true, marks = [], readout}) {
    const [top, right, bottom, left] = [heading ? 26 : 10, hasBar ? 92 : 18, 48, 68];
    const box = addElement(parent, 'div', 'map');
    box.style.padding = `${top}px ${right}px ${bottom}px ${left}px`;
    box.style.maxWidth = `${520 * shape}px`;
    box.style.flex = `${100 * shape} 1 ${110 * shape}px`;
    addElement(box, 'span', 'heading', heading);
    addElement(box, 'div').style.aspectRatio = shape;

    // Axes of fixed size leave the map exactly the box's content, whose shape the style sheet keeps.
    const sized = size =>
        ({afterFit: scale => Object.assign(scale, size, {paddingTop: 0, paddingLeft: 0, paddingRight: 0})});
    const scales = {
      x: axis(x.title, x.range, sized({height: bottom})),
      y: axis(y.title, y.range, {reverse: downwards, ...sized({width: left})}),
      bar: axis('', [0, 1], {axis: 'y', position: 'right', display: hasBar, ...sized({width: right})}),
    };
    for (const scale of Object.values(scales)) scale.grid.drawOnChartArea = false;
    Object.assign(scales.bar.grid, {drawBorder: false, drawTicks: false});
    scales.bar.ticks.padding = 33;

    const onHover = event => {
      const [atX, atY] = [this.chart.scales.x.getValueForPixel(event.x), this.chart.scales.y.getValueForPixel(event.y)];
      const position = `${x.title} = ${formatNumber(atX, 4)}, ${y.title} = ${formatNumber(atY, 4)}`;
      readout.textContent = `${position}: ≈ ${this.valuesAt(atX, atY).map(value => formatNumber(value, 3)).join(', ')}`;
    };
    box.onmouseleave = () => readout.textContent = '';
    this.picture = document.createElement('canvas');
    const layout = {autoPadding: false, padding: {top, right: hasBar ? 0 : right}};
    this.chart = addChart(
        addElement(box, 'div', 'canvas'), {scales, layout, onHover, plugins: {legend: false, tooltip: false}},
        [{id: 'map', beforeDatasetsDraw: chart => this.sheet && this.draw(chart, hasBar)}]);
    this.chart.data.datasets =
        [{data: marks, borderColor: '#1c2733', backgroundColor: '#fff', pointRadius: marks.length > 20 ? 1.5 : 3}];
  }

  // A sheet has `width` by `height` values in each of its `channels`, which span `xRange` and `yRange`.
  // More than one channel makes an image, whose values in `range` go from dark to bright.
  show(sheet, [low, high], colours) {
    Object.assign(this, {sheet, colours});
    const {width, height, channels} = sheet;
    const level = value => Math.max(0, Math.min(255, Math.round((value - low) / (high - low) * 255)));
    const pixels = new ImageData(width, height);
    const alpha = channels.length % 2 === 0 ? channels.at(-1) : null;
    channels[0].forEach((value, i) => {
      if (Number.isNaN(value)) return pixels.data.set([255, 0, 255, 255], 4 * i);
      pixels.data.set(channels.length < 3 ? colours[level(value)] : channels.slice(0, 3).map(c => level(c[i])), 4 * i);
      pixels.data[4 * i + 3] = alpha ? level(alpha[i]) : 255;
    });
    Object.assign(this.picture, {width, height}).getContext('2d').putImageData(pixels, 0, 0);
    Object.assign(this.chart.config.options.scales.bar, {min: low, max: high});
    this.chart.update();
  }

  valuesAt(x, y) {
    const {width, height, channels, xRange, yRange} = this.sheet;
    const index = (at, [low, high], n) => Math.max(0, Math.min(n - 1, Math.floor((at - low) / (high - low) * n)));
    return channels.map(values => values[index(y, yRange, height) * width + index(x, xRange, width)]);
  }

  draw({ctx, chartArea: area, scales}, hasBar) {
    const [x0, x1] = this.sheet.xRange.map(x => scales.x.getPixelForValue(x));
    const [y0, y1] = this.sheet.yRange.map(y => scales.y.getPixelForValue(y));
    ctx.save();
    ctx.beginPath();
    ctx.rect(area.left, area.top, area.width, area.height);
    ctx.clip();
    ctx.imageSmoothingEnabled = 2 * this.sheet.width > area.width && 2 * this.sheet.height > area.height;
    ctx.transform(x1 - x0, 0, 0, y1 - y0, x0, y0);
    ctx.drawImage(this.picture, 0, 0, 1, 1);
    ctx.restore();

    ctx.save();
    ctx.strokeStyle = '#9aa6b2';
    ctx.strokeRect(area.left, area.top, area.width, area.height);
    if (hasBar) {
      ctx.fillStyle = ctx.createLinearGradient(0, area.bottom, 0, area.top);
      this.colours.forEach((colour, i) => ctx.fillStyle.addColorStop(i / 255, `rgb(${colour})`));
      ctx.fillRect(area.right + 14, area.top, 14, area.height);
      ctx.strokeRect(area.right + 14, area.top, 14, area.height);
    }
    ctx.restore();
  }
}
