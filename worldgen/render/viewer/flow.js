// Winds and currents as specks that drift with them and leave trails.

const SPECKS = 1800;
const TRAIL = 22; // steps
const LIFE = 110;
const STEP_MS = 33;

class Flow {
  constructor(canvas, camera) {
    Object.assign(this, { canvas, camera, pen: canvas.getContext("2d"), specks: [], lastStep: 0 });
    this.still = matchMedia("(prefers-reduced-motion: reduce)");
  }

  // `velocity` takes a point, and gives null where nothing flows. A `pace` of 1 is a pixel a step.
  show(velocity, pace, ink) {
    Object.assign(this, { velocity, pace, ink });
    this.canvas.hidden = !velocity;
    this.restart();
  }

  restart() {
    this.specks = [];
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame((now) => this.animate(now));
  }

  animate(now) {
    if (!this.velocity) return;
    if (!this.specks.length) {
      this.specks = Array.from({ length: SPECKS }, () => ({ trail: [], age: 0 }));
      for (let step = 0; step < TRAIL; step++) this.advance();
      this.lastStep = -Infinity;
    }
    if (now - this.lastStep >= STEP_MS) {
      this.lastStep = now;
      this.advance();
      this.draw();
    }
    if (!this.still.matches) this.frame = requestAnimationFrame((next) => this.animate(next));
  }

  advance() {
    const { camera } = this, stride = this.pace / camera.radius;
    const across = (side) => side / 2 + (Math.random() - 0.5) * Math.min(side, 2 * camera.radius);
    for (const speck of this.specks) {
      if (!speck.trail.length) {
        speck.point = camera.groundAt(across(innerWidth), across(innerHeight));
        speck.age = Math.random() * LIFE * 0.7;
      }
      const place = speck.point && speck.age++ < LIFE && camera.placeOf(speck.point);
      const velocity = place && this.velocity(speck.point);
      if (velocity) {
        const moved = speck.point.map((part, k) => part + velocity[k] * stride), length = Math.hypot(...moved);
        speck.point = moved.map((part) => part / length);
        speck.trail.push(place);
      }
      if (!velocity || speck.trail.length > TRAIL) speck.trail.shift();
    }
  }

  draw() {
    const { pen } = this;
    fitToWindow(this.canvas);
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, innerWidth, innerHeight);
    Object.assign(pen, { strokeStyle: this.ink, globalAlpha: 0.3, lineWidth: 1 });
    // Three passes, each shorter than the last, leave the head darkest.
    for (const share of [0, 0.45, 0.8]) {
      pen.beginPath();
      for (const { trail } of this.specks.filter(({ trail }) => trail.length > 1)) {
        const first = Math.floor(share * trail.length);
        pen.moveTo(...trail[first]);
        for (let i = first + 4; i < trail.length; i += 4) pen.lineTo(...trail[i]);
        pen.lineTo(...trail.at(-1));
      }
      pen.stroke();
    }
  }
}
