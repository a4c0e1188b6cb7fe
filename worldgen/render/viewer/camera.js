// Where the globe is seen from, and the mouse, touch and keys that move it. North stays up.

const MOST_ZOOM = 12;

class Camera {
  constructor(canvas, onMove, onPoint) {
    Object.assign(this, { canvas, onMove, onPoint, pointers: new Map() });
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, [event.clientX, event.clientY]);
      this.point(event);
    });
    canvas.addEventListener("pointermove", (event) =>
      this.pointers.has(event.pointerId) ? this.drag(event) : this.point(event));
    for (const name of ["pointerup", "pointercancel"]) {
      canvas.addEventListener(name, (event) => this.pointers.delete(event.pointerId));
    }
    canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    canvas.addEventListener("keydown", (event) => this.key(event));
  }

  look(lat, lon, zoom) {
    this.lat = clamp(lat, -90, 90);
    this.lon = lon - 360 * Math.round(lon / 360);
    this.zoom = clamp(zoom, 0.5, MOST_ZOOM);
    // Rightwards, up, and towards the viewer.
    this.axes = [fromLatLon(0, lon + 90), fromLatLon(this.lat + 90, lon), fromLatLon(this.lat, lon)];
    this.onMove();
  }

  // The planet's radius, in CSS pixels.
  get radius() {
    return 0.44 * this.zoom * Math.min(innerWidth, innerHeight);
  }

  // The point on the sphere at a place in the window, or null in space.
  groundAt(x, y) {
    const right = (x - innerWidth / 2) / this.radius, up = (innerHeight / 2 - y) / this.radius;
    const seen = [right, up, Math.sqrt(1 - right * right - up * up)];
    return seen[2] >= 0 ? [0, 1, 2].map((k) => dot(seen, this.axes.map((axis) => axis[k]))) : null;
  }

  // The reverse: a point's place in the window, or null if it is out of sight.
  placeOf(point) {
    const x = innerWidth / 2 + dot(point, this.axes[0]) * this.radius;
    const y = innerHeight / 2 - dot(point, this.axes[1]) * this.radius;
    const inWindow = x >= 0 && x <= innerWidth && y >= 0 && y <= innerHeight;
    return inWindow && dot(point, this.axes[2]) > 0 ? [x, y] : null;
  }

  point(event) {
    this.onPoint(this.groundAt(event.clientX, event.clientY));
  }

  turn(right, down, magnify = 1) {
    const perPixel = 1 / (this.radius * DEGREE);
    // Parallels shorten towards the poles, so there a close view must turn further to keep up.
    const parallel = Math.max(Math.cos(this.lat * DEGREE), Math.min(0.8 / this.zoom, 1));
    this.look(this.lat + down * perPixel, this.lon - (right * perPixel) / parallel, this.zoom * magnify);
  }

  drag({ pointerId, clientX: x, clientY: y }) {
    const [fromX, fromY] = this.pointers.get(pointerId), fingers = this.pointers.size;
    const other = [...this.pointers].find(([id]) => id !== pointerId)?.[1];
    const span = (a, b) => (other ? Math.max(Math.hypot(a - other[0], b - other[1]), 1) : 1);
    this.pointers.set(pointerId, [x, y]);
    this.turn((x - fromX) / fingers, (y - fromY) / fingers, span(x, y) / span(fromX, fromY));
  }

  // The ground under the pointer stays about there.
  wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1), before = this.zoom;
    this.turn(0, 0, Math.exp(-0.0015 * pixels));
    if (!this.groundAt(event.clientX, event.clientY)) return;
    const slide = 1 - this.zoom / before;
    this.turn((event.clientX - innerWidth / 2) * slide, (event.clientY - innerHeight / 2) * slide);
  }

  key(event) {
    const move = {
      ArrowLeft: [40, 0], ArrowRight: [-40, 0], ArrowUp: [0, 40], ArrowDown: [0, -40],
      "+": [0, 0, 1.25], "=": [0, 0, 1.25], "-": [0, 0, 0.8],
    }[event.key];
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.turn(...move);
    this.onPoint(this.axes[2]);
  }
}
