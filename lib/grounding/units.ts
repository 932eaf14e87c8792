// The units that figures come in, and how they convert.
type Table = Record<string, [unit: string, size: number]>;

const spellings = (unit: string, sizes: Record<string, number>): Table =>
  Object.fromEntries(
    Object.entries(sizes).flatMap(([names, size]) => names.split(' ').map((name) => [name, [unit, size]])),
  );

export const periods: Table = {
  ...spellings('minutes', {
    'second sec': 1 / 60,
    'minute min': 1,
    'hour hr h': 60,
    day: 1440,
    'week wk': 10_080,
    fortnight: 20_160,
  }),
  ...spellings('business day', { 'weekday workday': 1 }),
  ...spellings('months', { 'month mth mo': 1, quarter: 3, 'year yr': 12, decade: 120 }),
  ...spellings('nights', { night: 1 }),
};

export const measures: Table = {
  ...spellings('gigabytes', { 'megabyte mb': 0.001, 'gigabyte gb gig': 1, 'terabyte tb': 1000 }),
  ...spellings('megabits a second', { kbps: 0.001, mbps: 1, gbps: 1000 }),
  ...spellings('kilograms', { gram: 0.001, 'kilogram kilo kg': 1 }),
  ...spellings('pounds', { 'ounce oz': 1 / 16, lb: 1 }),
  ...spellings('metres', {
    'millimetre millimeter mm': 0.001,
    'centimetre centimeter cm': 0.01,
    'metre meter m': 1,
    'kilometre kilometer km': 1000,
  }),
  ...spellings('inches', { 'inche inch': 1, 'foot feet ft': 12 }),
  ...spellings('miles', { mile: 1 }),
  ...spellings('litres', { ml: 0.001, 'litre liter': 1 }),
  ...spellings('kilowatt hours', { kwh: 1 }),
  ...spellings('celsius', { '°c': 1 }),
  ...spellings('fahrenheit', { '°f': 1 }),
};

/** The unit of "15 cents" and of "free", which do not name their currency. */
export const anyCurrency = 'any currency';

export const currencies: Table = {
  ...spellings(anyCurrency, { 'cent ¢': 0.01 }),
  ...spellings('usd', { '$ usd dollar buck': 1 }),
  ...spellings('eur', { '€ eur euro': 1 }),
  ...spellings('gbp', { 'pence p': 0.01, '£ gbp pound quid': 1 }),
  ...spellings('jpy', { '¥ jpy yen': 1 }),
  ...spellings('inr', { '₹ inr rupee': 1 }),
  ...Object.fromEntries(['cad', 'aud', 'chf'].map((code) => [code, [code, 1]])),
};

/** Matches any spelling in a table, or its plural. */
export const patternOf = (table: Table): string =>
  `(?:${Object.keys(table).join('|').replace('$', '\\$')})(?=s?(?![a-z\\d]))`;
