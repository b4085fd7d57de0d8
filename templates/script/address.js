// @ts-check
// The twin of output/key.go, secret.go and token.go. Both sides pass
// output/testdata/keys.json.

const crockford = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const monthNames = [
  " january janvier enero", " february fevrier febrero", " march mars marzo", " april avril abril",
  " may mai mayo", " june juin junio", " july juillet julio", " august aout agosto",
  " september septembre septiembre", " october octobre octubre", " november novembre noviembre",
  " december decembre diciembre",
];

/** @param {string} character */
const codePoint = (character) => character.codePointAt(0) || 0;

/**
 * Unicode keeps each script's digits in one run from 0 to 9; some runs touch.
 * @param {string} text
 */
function asciiDigits(text) {
  return text.replace(/\p{Nd}/gu, (digit) => {
    let zero = codePoint(digit);
    while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
    return String((codePoint(digit) - zero) % 10);
  });
}

/** @param {string} number */
function keyOf(number) {
  return asciiDigits(number.normalize("NFKC"))
    .replace(/[\p{White_Space}\p{Cc}\p{Cf}\p{Variation_Selector}]/gu, "")
    .replace(/[/\\._:]/g, "-")
    .replace(/[^A-Za-z0-9-]/gu, (other) => "_" + codePoint(other).toString(16))
    .toUpperCase();
}

/**
 * @param {string} number
 * @param {number} width of all numbers, or 0
 */
function paddedKey(number, width) {
  const key = keyOf(number);
  return /^\d+$/.test(key) ? key.padStart(width, "0") : key;
}

/** @param {string} word */
function namedMonth(word) {
  const found = monthNames.filter((names) => word.length >= 3 && names.includes(" " + word));
  return found.length == 1 ? String(monthNames.indexOf(found[0]) + 1) : "";
}

/** @param {string} typed */
function normalDate(typed) {
  const text = asciiDigits(typed.normalize("NFKD").replace(/[\u0300-\u036f]/g, "")).toLowerCase();
  const words = Array.from(text.match(/[a-z]+/g) || []).filter((word) => !/^(st|nd|rd|th|of|er|del?)$/.test(word));
  let parts = Array.from(text.match(/\d+/g) || []);
  if (words.length) {
    parts = words.length == 1 && parts.length == 2 ? [parts[0], namedMonth(words[0]), parts[1]] : [];
  } else if (parts.length == 1 && parts[0].length == 8) {
    const shape = parts[0].slice(4) < "1333" ? /(....)(..)(..)/ : /(..)(..)(....)/;
    parts = parts[0].split(shape).slice(1, 4);
  }
  if (parts.length != 3) return "";
  const [year, month, day] = parts[0].length == 4 ? parts : parts.reverse();
  const date = `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  return /^\d{4}-(0[1-9]|1[0-3])-(0[1-9]|[12]\d|3[0-2])$/.test(date) ? date : "";
}

/**
 * The one spelling of a secret, or "" when it cannot be one.
 * @param {string} kind
 * @param {string} typed
 */
function normalSecret(kind, typed) {
  if (kind == "date") return normalDate(typed);
  if (kind == "text") return keyOf(typed);
  const code = keyOf(typed).replace(/-/g, "").replace(/[IL]/g, "1").replace(/O/g, "0");
  return /^[^U_]{12}$/.test(code) ? code : "";
}

/** @param {string[]} parts the exam's id, the key and the normal secret */
async function tokenOf(...parts) {
  const bytes = [];
  for (const part of parts) {
    const text = new TextEncoder().encode(part);
    bytes.push(...[24, 16, 8, 0].map((shift) => (text.length >> shift) & 255), ...text);
  }
  const sum = new Uint8Array(await crypto.subtle.digest("SHA-256", new Uint8Array(bytes)));
  const bits = Array.from(sum, (byte) => byte.toString(2).padStart(8, "0")).join("");
  return bits.slice(0, 130).replace(/.{5}/g, (five) => crockford[parseInt(five, 2)]);
}

/**
 * @param {{width: number, secret: string, examID: string}} rules
 * @param {string} number
 * @param {string} secret
 */
async function addressOf(rules, number, secret) {
  const key = paddedKey(number, rules.width);
  if (!rules.secret) return key;
  const normal = normalSecret(rules.secret, secret);
  return key && normal && tokenOf(rules.examID, key, normal);
}
