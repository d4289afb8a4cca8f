// Numbers as people read them, for what the page computes itself. See tables/units.h.

const SCALES = new Map([
  ["nanoseconds", { step: 1000, names: ["ns", "µs", "ms", "s"] }],
  ["bytes", { step: 1024, names: ["B", "KiB", "MiB", "GiB", "TiB"] }],
]);

export function percent(fraction: number): string {
  return `${(100 * fraction).toFixed(1)}%`;
}

export function weightInWords(amount: number, unit: string): string {
  const { step, names } = SCALES.get(unit) ?? { step: 1, names: [unit] };
  let place = 0;
  while (place + 1 < names.length && Math.round(amount / step ** place) >= 1000) place++;
  const scaled = amount / step ** place;
  const digits = scaled < 1000 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
  return `${scaled.toLocaleString("en", digits)} ${names[place] ?? unit}`;
}
