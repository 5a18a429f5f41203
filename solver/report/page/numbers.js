// Reading the run's numbers, and writing numbers for people.
'use strict';

class Numbers {
  constructor(base64) {
    const text = atob(base64);
    this.bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; ++i) this.bytes[i] = text.charCodeAt(i);
  }

  view(Type, [offset, length]) {
    return new Type(this.bytes.buffer.slice(offset, offset + length));
  }

  doubles(location) {
    return this.view(Float64Array, location);
  }

  // The inverse of `pack` in field_samples.cpp.
  unpack({low, high, codes}, Type) {
    const notFinite = 256 ** Type.BYTES_PER_ELEMENT - 1;
    const halfLevel = (high / 2 - low / 2) / (notFinite - 1);
    return new Float64Array(this.view(Type, codes))
        .map(code => code === notFinite ? NaN : 2 * (low / 2 + code * halfLevel));
  }
}

// The least and the greatest finite value, held far enough from overflow to compute with.
function extent(...arrays) {
  let [low, high] = [Infinity, -Infinity];
  for (const values of arrays) {
    for (const value of values) {
      if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
    }
  }
  return low <= high ? [low, high].map(value => Math.max(-4e307, Math.min(4e307, value))) : [0, 0];
}

// A range that an axis can show, even around a constant.
function widened([low, high], margin = 0) {
  const size = Math.max(Math.abs(low), Math.abs(high));
  const extra = high - low > Math.max(1e-13 * size, 1e-300) ? margin * (high - low) : size > 1e-300 ? size / 20 : 1;
  return [low - extra, high + extra];
}

// At most about `count` round values within a range.
function roundValues(low, high, count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough);
  const first = Math.ceil(low / step - 1e-6);
  return Array.from({length: Math.floor(high / step + 1e-6) - first + 1}, (_, i) => (first + i) * step);
}

function formatNumber(value, digits = 6, scientific = Math.abs(value) >= 1e6 || Math.abs(value) < 1e-3) {
  if (!Number.isFinite(value)) return 'not finite';
  const rounded = Number(value.toPrecision(digits));
  return (scientific && rounded !== 0 ? rounded.toExponential().replace('+', '') : String(rounded))
      .replaceAll('-', '−');
}

function formatCount(count) {
  return count.toLocaleString('en');
}
