// Whether a computed colour is one of those in which errors and warnings are drawn.

const MOST_REMEMBERED = 2000;

/** @typedef {{alpha: number, asText: boolean, asFill: boolean, isRed: boolean}} Colour */

/** @type {Map<string, Colour>} */
const known = new Map();
/** @type {OffscreenCanvasRenderingContext2D | null | undefined} */
let canvas;

/**
 * Red, green, blue and alpha, from 0 to 1. A canvas converts the other notations, such as `oklch()`.
 * @param {string} colour
 */
function channelsOf(colour) {
  if (colour.startsWith("rgb")) {
    const [red = 0, green = 0, blue = 0, alpha = 1] = (colour.match(/[\d.]+/g) ?? []).map(Number);
    return [red / 255, green / 255, blue / 255, alpha];
  }
  canvas ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!canvas || !colour) return [0, 0, 0, 0];
  canvas.clearRect(0, 0, 1, 1);
  canvas.fillStyle = colour;
  canvas.fillRect(0, 0, 1, 1);
  return [...canvas.getImageData(0, 0, 1, 1).data].map((channel) => channel / 255);
}

/**
 * @param {string} colour
 * @returns {Colour}
 */
function classify(colour) {
  const [red, green, blue, alpha] = channelsOf(colour);
  const least = Math.min(green, blue);
  const chroma = red - least;
  if (red < Math.max(green, blue) || chroma <= 0 || alpha < 0.04)
    return { alpha, asText: false, asFill: false, isRed: false };
  // In degrees from pure red: towards yellow above zero, towards purple below.
  const hue = (60 * (green - blue)) / chroma;
  const saturation = chroma / (1 - Math.abs(red + least - 1));
  const isRed = hue >= -18 && hue <= 16 && saturation >= 0.4;
  const isAmber = hue > 16 && hue <= 56 && saturation >= 0.78;
  const asText = isRed ? chroma >= 0.22 : isAmber && chroma >= 0.35;
  return { alpha, asText, asFill: isRed ? chroma >= 0.03 : isAmber && chroma >= 0.075, isRed };
}

/** @param {string} colour */
export function colourOf(colour) {
  let found = known.get(colour);
  if (!found) {
    if (known.size >= MOST_REMEMBERED) known.clear();
    known.set(colour, (found = classify(colour)));
  }
  return found;
}

/**
 * Whether text of this colour is faint on a light ground and on a dark one.
 * @param {string} colour
 */
export function isGrey(colour) {
  const [red, green, blue, alpha] = channelsOf(colour);
  const [least, most] = [Math.min(red, green, blue), Math.max(red, green, blue)];
  return alpha < 0.65 || (most - least < 0.15 && least > 0.4 && most < 0.8);
}
