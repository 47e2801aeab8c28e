// A pet's own pictures. Each is only ever the data of an image, so a script in an SVG cannot run.

import type { Files, Picture } from "../calls.ts";
import { element, notify, svg } from "../dom.ts";
import { type Figure, type Look, type Point, foreshortened, place, text } from "./figure.ts";

/** Each picture is fitted into this, standing on its lower edge. */
const FRAME = { x: -105, y: -167, width: 220, height: 173 };
/** A bitmap that is no wider than this is pixel art, and is enlarged without blurring. */
const WIDEST_SPRITE = 128;

const isSvg = (path: string): boolean => /\.svg$/i.test(path);

/** Its address is of the `data:` kind, since an SVG that is opened from a `blob:` could reach the page's storage. */
export async function loadImage(path: string, bytes: Uint8Array | undefined): Promise<HTMLImageElement> {
  const [image, reader] = [new Image(), new FileReader()];
  // Browsers tell one kind of bitmap from another by its bytes.
  reader.readAsDataURL(new Blob([new Uint8Array(bytes ?? [])], { type: isSvg(path) ? "image/svg+xml" : "image/png" }));
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  image.src = reader.result as string;
  await new Promise((resolve, reject) => Object.assign(image, { onload: resolve, onerror: reject }));
  return image;
}

/** Gives what the room shows, or else why it cannot. */
async function draw({ name, named_at, path, warning }: Picture, bytes: Uint8Array | undefined): Promise<SVGElement | string> {
  if (warning) return warning.trim();
  const image = await loadImage(path, bytes).catch(() => null);
  if (!image) return `${named_at}: the picture \`${name}\` cannot be shown: this browser finds it damaged`;
  const isSprite = !isSvg(path) && image.naturalWidth <= WIDEST_SPRITE;
  return svg("image", { ...FRAME, href: image.src, preserveAspectRatio: "xMidYMax", class: isSprite ? "sprite" : "", "data-name": name });
}

export class Pictures implements Figure {
  /** By the manifest's names for them. The first is the one for rest. */
  #images = new Map<string, SVGElement>();
  #shown: SVGElement | undefined;
  /** What they were drawn from. */
  #source: { key: string; contents: (Uint8Array | undefined)[] } = { key: "", contents: [] };
  #loading = Promise.resolve();

  get isEmpty(): boolean {
    return !this.#images.size;
  }

  /** Takes on a pet's pictures, and says what is wrong with any. Resolves once the latest that were asked for are there. */
  async load(pictures: Picture[], files: Files): Promise<void> {
    const source = { key: JSON.stringify(pictures), contents: pictures.map(({ path }) => files.get(path)) };
    if (source.key !== this.#source.key || source.contents.some((bytes, at) => bytes !== this.#source.contents[at])) {
      this.#source = source;
      this.#loading = Promise.all(pictures.map((picture, at) => draw(picture, source.contents[at]))).then((drawn) => {
        if (source !== this.#source) return this.#loading;
        this.#images = new Map(drawn.flatMap((image) => (typeof image === "string" ? [] : [[image.dataset.name ?? "", image]])));
        this.#shown = undefined;
        element("pictures").replaceChildren(...this.#images.values());
        notify("pictures", drawn.filter((image) => typeof image === "string").join("\n\n"));
      });
    }
    await this.#loading;
  }

  show({ pose, action }: Look): Point {
    const image = this.#images.get(action?.picture ?? "") ?? this.#images.values().next().value;
    if (image !== this.#shown) {
      this.#shown?.classList.remove("shown");
      (this.#shown = image)?.classList.add("shown");
    }
    const wide = foreshortened(pose.spin);
    place("pictures", `scale(${wide.toFixed(3)} 1) translate(${text([0, -pose.hop])})`);
    return [wide * 30, FRAME.y + 75 - pose.hop];
  }
}
