/** Runs in the page. Returns each kind of text whose contrast with its background is under 4.5 to 1. */
export function faintTexts() {
  const parse = (color) => color.match(/[\d.]+/g)?.map(Number) ?? [0, 0, 0, 0];
  const isOpaque = (color) => (color[3] ?? 1) === 1;
  const luminance = (color) =>
    [0.2126, 0.7152, 0.0722].reduce((sum, share, at) => {
      const part = color[at] / 255;
      return sum + share * (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
    }, 0);
  const ancestry = (node) => (node ? [node, ...ancestry(node.parentElement)] : []);
  // In a picture, what lies behind a text is a rectangle beside it.
  const layersOf = (node) => [
    ...[...node.querySelectorAll(":scope > rect")].reverse().map((it) => getComputedStyle(it).fill),
    getComputedStyle(node).backgroundColor,
  ];

  const hasText = (node) => [...node.childNodes].some((it) => it.nodeType === 3 && it.data.trim());
  const seen = new Set();
  const faint = [];
  for (const node of document.body.querySelectorAll(":not(script, title, option, noscript)")) {
    const nodes = ancestry(node);
    const kind = nodes.map((it) => [it.id || it.localName, ...it.classList].join(".")).join(" < ");
    if (!hasText(node) || seen.has(kind) || !node.checkVisibility()) continue;
    seen.add(kind);
    const ink = parse(getComputedStyle(node)[node instanceof SVGElement ? "fill" : "color"]);
    const paper = nodes.flatMap(layersOf).map(parse).find(isOpaque);
    const opacity = nodes.reduce((all, it) => all * getComputedStyle(it).opacity, ink[3] ?? 1);
    const shown = paper.map((part, at) => part + (ink[at] - part) * opacity);
    const [low, high] = [shown, paper].map(luminance).sort((a, b) => a - b);
    const ratio = (high + 0.05) / (low + 0.05);
    if (ratio < 4.5) faint.push(`${ratio.toFixed(2)}: ${kind}`);
  }
  return faint;
}
