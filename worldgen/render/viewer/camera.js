// Where the globe is seen from, and the mouse, touch and keys that move it.
// North stays up, except near a pole, where the globe rolls freely and rights itself afterwards.

const LEAST_ZOOM = 0.5, OFFLINE_ZOOM = 12;
const POLAR = 60; // degrees of latitude
const RIGHTING_PIXELS = 250; // of dragging, to undo most of a roll
const TAP_PIXELS = 6;
const MIDDLE = [0, 0, 1];
const KEYS = {
  ArrowLeft: [40, 0, 1], ArrowRight: [-40, 0, 1], ArrowUp: [0, 40, 1], ArrowDown: [0, -40, 1],
  "+": [0, 0, 1.25], "=": [0, 0, 1.25], "-": [0, 0, 0.8],
};

// Rightwards, up, and towards the viewer. `heading` is the compass direction that is up.
function axesOf(lat, lon, heading) {
  const east = fromLatLon(0, lon + 90), north = fromLatLon(lat + 90, lon);
  const [cos, sin] = [Math.cos(heading * DEGREE), Math.sin(heading * DEGREE)];
  return [combined([east, north], [cos, -sin]), combined([east, north], [sin, cos]), fromLatLon(lat, lon)];
}

const wrapped = (degrees) => degrees - 360 * Math.round(degrees / 360);

class Camera {
  // `on` has the functions `move`, `hover` and `tap`. `mostRadius` is in CSS pixels, if it is known.
  constructor(canvas, on, mostRadius = 0) {
    Object.assign(this, { on, mostRadius, pointers: new Map(), travel: 0 });
    const place = (event) => [event.clientX, event.clientY];
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.travel = this.pointers.size ? Infinity : 0;
      this.pointers.set(event.pointerId, place(event));
    });
    canvas.addEventListener("pointermove", (event) => {
      if (this.pointers.has(event.pointerId)) this.drag(event.pointerId, place(event));
      if (event.pointerType !== "touch") on.hover(place(event));
    });
    canvas.addEventListener("pointerup", (event) => {
      if (this.pointers.delete(event.pointerId) && this.travel < TAP_PIXELS) on.tap(this.groundAt(...place(event)));
    });
    canvas.addEventListener("pointercancel", (event) => this.pointers.delete(event.pointerId));
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.carry(place(event), place(event), Math.exp(-0.0015 * event.deltaY * (event.deltaMode ? 30 : 1)));
      on.hover(place(event));
    }, { passive: false });
    addEventListener("keydown", (event) => this.key(event));
  }

  look(lat, lon, zoom, heading) {
    this.lat = clamp(lat, -90, 90);
    [this.lon, this.heading] = [lon, heading].map(wrapped);
    this.zoom = clamp(zoom, LEAST_ZOOM, Math.max(OFFLINE_ZOOM, this.mostRadius / this.usualRadius));
    this.axes = axesOf(this.lat, this.lon, this.heading);
    this.on.move();
  }

  get usualRadius() {
    return 0.44 * Math.min(innerWidth, innerHeight);
  }

  // The planet's radius, in CSS pixels.
  get radius() {
    return this.zoom * this.usualRadius;
  }

  // The sphere at a place in the window, along the camera's axes, or null in space.
  seenAt(x, y) {
    const right = (x - innerWidth / 2) / this.radius, up = (innerHeight / 2 - y) / this.radius;
    const seen = [right, up, Math.sqrt(1 - right * right - up * up)];
    return seen[2] >= 0 ? seen : null;
  }

  groundAt(x, y) {
    const seen = this.seenAt(x, y);
    return seen && combined(this.axes, seen);
  }

  // The reverse: a point's place in the window, or null if it is out of sight.
  placeOf(point) {
    const x = innerWidth / 2 + dot(point, this.axes[0]) * this.radius;
    const y = innerHeight / 2 - dot(point, this.axes[1]) * this.radius;
    const inWindow = x >= 0 && x <= innerWidth && y >= 0 && y <= innerHeight;
    return inWindow && dot(point, this.axes[2]) > 0 ? [x, y] : null;
  }

  // Zoom, and bring the ground at one place in the window to another.
  carry(from, to, magnify) {
    const [right, down] = [to[0] - from[0], to[1] - from[1]], point = this.groundAt(...from);
    this.look(this.lat, this.lon, this.zoom * magnify, this.heading);
    const seen = this.seenAt(...to);
    // At the very edge, a pixel would be a wide turn.
    if (!point || !seen || Math.min(seen[2], dot(point, this.axes[2])) < 0.2) return this.turn(right, down);
    const upright = Math.abs(this.lat) < POLAR && this.holding(point, seen, this.heading);
    const direct = Math.hypot(...combined([point, combined(this.axes, seen)], [1, -1])) / DEGREE;
    // Near a pole, keeping north up would take a spin far wider than the drag.
    if (!upright || Math.hypot(upright[0] - this.lat, wrapped(upright[1] - this.lon)) > 2.5 * direct + 1e-9) {
      return this.roll(point, seen);
    }
    const heading = this.righted(Math.hypot(right, down)), righted = this.holding(point, seen, heading);
    this.look(...(righted ?? upright), this.zoom, righted ? heading : this.heading);
  }

  // The latitude and longitude from which, at this heading, `point` is `seen`; null if there are none.
  holding(point, [right, up, near], heading) {
    const [cos, sin] = [Math.cos(heading * DEGREE), Math.sin(heading * DEGREE)];
    const east = right * cos + up * sin, north = up * cos - right * sin;
    const lat = Math.asin(point[2] / Math.hypot(north, near)) - Math.atan2(north, near);
    const aside = Math.atan2(east, near * Math.cos(lat) - north * Math.sin(lat));
    return Math.abs(lat) <= Math.PI / 2 ? [lat / DEGREE, toLatLon(point)[1] - aside / DEGREE] : null;
  }

  // The shortest turn after which `point` is `seen`.
  roll(point, seen) {
    const under = combined(this.axes, seen), halfway = combined([under, point], [1, 1]);
    // Two reflections make a rotation.
    const mirrored = (v, normal) => combined([v, normal], [1, (-2 * dot(v, normal)) / dot(normal, normal)]);
    const [, up, near] = this.axes.map((axis) => mirrored(mirrored(axis, under), halfway));
    const [lat, lon] = toLatLon(near), [east, north] = axesOf(lat, lon, 0);
    this.look(lat, lon, this.zoom, Math.atan2(dot(up, east), dot(up, north)) / DEGREE);
  }

  righted(pixels) {
    const heading = this.heading * Math.exp(-pixels / RIGHTING_PIXELS);
    return pixels && Math.abs(heading) < 0.2 ? 0 : heading;
  }

  // Move the ground in the middle of the window by some pixels.
  turn(right, down) {
    const pixels = Math.hypot(right, down), angle = pixels / this.radius;
    if (!pixels) return;
    const way = [right / pixels, -down / pixels, 0];
    if (Math.abs(this.lat) >= POLAR || this.heading) {
      this.roll(this.axes[2], combined([way, MIDDLE], [Math.sin(angle), Math.cos(angle)]));
      if (Math.abs(this.lat) < POLAR) this.look(this.lat, this.lon, this.zoom, this.righted(pixels));
    } else {
      const [east, north] = way.map((part) => (part * angle) / DEGREE);
      this.look(this.lat - north, this.lon - east / Math.cos(this.lat * DEGREE), this.zoom, 0);
    }
  }

  drag(id, to) {
    const from = this.pointers.get(id), other = [...this.pointers].find(([key]) => key !== id)?.[1];
    const span = (a, b) => Math.max(Math.hypot(a[0] - b[0], a[1] - b[1]), 1);
    const between = (place) => place.map((part, k) => (part + other[k]) / 2);
    this.pointers.set(id, to);
    this.travel += span(from, to);
    if (other) this.carry(between(from), between(to), span(to, other) / span(from, other));
    else this.carry(from, to, 1);
  }

  key(event) {
    const isForControl = event.key.startsWith("Arrow") && event.target.matches("select, [type=range]");
    if (!Object.hasOwn(KEYS, event.key) || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const [right, down, magnify] = KEYS[event.key];
    this.look(this.lat, this.lon, this.zoom * magnify, this.heading);
    this.turn(right, down);
    this.on.hover(null);
  }
}
