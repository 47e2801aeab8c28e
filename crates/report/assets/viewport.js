// Pan and zoom for a picture, by mouse, touch and buttons.

const SCALES = { least: 0.02, readable: 0.8, fitted: 1.15, most: 3 };
/** A press that moves less than this is a click. */
const CLICK_SLACK = 4;
/** This much of the picture stays in view, however far it is dragged. */
const KEPT_IN_VIEW = 60;

class Viewport {
  #x = 0;
  #y = 0;
  #scale = 1;
  #size = [1, 1];
  /** Where each pointer that is down was last. */
  #pointers = new Map();
  #isDragging = false;

  constructor(frame, stage) {
    Object.assign(this, { frame, stage });
    frame.addEventListener("pointerdown", (event) => {
      this.#isDragging = false;
      this.#pointers.set(event.pointerId, this.#place(event));
    });
    frame.addEventListener("pointermove", (event) => this.#drag(event));
    for (const kind of ["pointerup", "pointercancel"]) {
      addEventListener(kind, (event) => this.#pointers.delete(event.pointerId));
    }
    frame.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  /** Takes on a picture of this size, as small as can still be read. */
  reset(size) {
    this.#size = size;
    this.fit(SCALES.readable);
  }

  save() {
    return [this.#x, this.#y, this.#scale];
  }

  restore(saved) {
    this.#set(...saved);
  }

  fit(least = SCALES.least) {
    const [[width, height], { clientWidth, clientHeight }] = [this.#size, this.frame];
    const scale = clamp(Math.min(clientWidth / width, clientHeight / height), least, SCALES.fitted);
    const centered = (room, length) => Math.max(0, (room - length * scale) / 2);
    this.#set(centered(clientWidth, width), centered(clientHeight, height), scale);
  }

  zoom(factor, [x, y] = [this.frame.clientWidth / 2, this.frame.clientHeight / 2]) {
    const scale = clamp(this.#scale * factor, SCALES.least, SCALES.most);
    const ratio = scale / this.#scale;
    this.#set(x - (x - this.#x) * ratio, y - (y - this.#y) * ratio, scale);
  }

  /** Puts a box in the middle, large enough to read. */
  center([x, y, width, height]) {
    const scale = Math.max(this.#scale, SCALES.readable);
    const along = (middle, room, whole) => {
      const spare = room - whole * scale;
      return spare > 0 ? spare / 2 : clamp(room / 2 - middle * scale, spare, 0);
    };
    const { clientWidth, clientHeight } = this.frame;
    this.#set(
      along(x + width / 2, clientWidth, this.#size[0]),
      along(y + height / 2, clientHeight, this.#size[1]),
      scale,
    );
  }

  /** Pans until a box is in view, if it is not. */
  reveal([x, y, width, height]) {
    const along = (offset, start, length, room, whole) => {
      const [near, far] = [start, start + length].map((edge) => offset + edge * this.#scale);
      if (near >= 0 && far <= room) return offset;
      const spare = room - whole * this.#scale;
      return spare > 0 ? spare / 2 : clamp(offset + (room - near - far) / 2, spare, 0);
    };
    const { clientWidth, clientHeight } = this.frame;
    this.#set(
      along(this.#x, x, width, clientWidth, this.#size[0]),
      along(this.#y, y, height, clientHeight, this.#size[1]),
    );
  }

  #set(left, top, scale = this.#scale) {
    const inView = (offset, room, whole) => {
      const kept = Math.min(KEPT_IN_VIEW, whole * scale);
      return clamp(offset, kept - whole * scale, room - kept);
    };
    const x = inView(left, this.frame.clientWidth, this.#size[0]);
    const y = inView(top, this.frame.clientHeight, this.#size[1]);
    [this.#x, this.#y, this.#scale] = [x, y, scale];
    this.stage.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  }

  #place({ clientX, clientY }) {
    const { left, top } = this.frame.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  #drag(event) {
    const [before, now] = [this.#pointers.get(event.pointerId), this.#place(event)];
    const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    if (!before) return;
    const isOneFinger = event.pointerType === "touch" && this.#pointers.size === 1;
    this.#isDragging ||= isOneFinger
      ? isSideways([now[0] - before[0], now[1] - before[1]])
      : distance(before, now) >= CLICK_SLACK;
    if (!this.#isDragging) return;
    this.frame.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, now);
    const other = [...this.#pointers.values()].find((place) => place !== now);
    if (other) this.zoom(distance(now, other) / (distance(before, other) || 1), other);
    else this.#set(this.#x + now[0] - before[0], this.#y + now[1] - before[1]);
  }

  /** A plain wheel is left to scroll the page. */
  #wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoom(1.005 ** -clamp(event.deltaY, -50, 50), this.#place(event));
  }
}
