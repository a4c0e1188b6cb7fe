// The shapes that the modules share. The Python modules in the folder above write the data.

/** A point on the planet is a unit vector, with z to the north and x through 0 N 0 E. */
export type Vector = number[];
/** CSS pixels from the viewer's top left corner. */
export type Pixel = [x: number, y: number];
export type LatLon = [lat: number, lon: number];
/** A face of the cube, and shares of the way down it and across it. */
export type Site = [face: number, y: number, x: number];
/** One of the 2^level by 2^level squares of a face. */
export type Tile = { level: number; face: number; y: number; x: number };
/** Angles are in degrees. At zoom 1 the planet just fits, and at tilt 0 it is seen from above. */
export type View = { lat: number; lon: number; zoom: number; heading: number; tilt: number };

export interface Description {
  title: string;
  warning: string;
  view: LatLon;
  /** The point under a star that never moves. */
  star: Vector | null;
  radiusKm: number;
  /** The greatest height or depth. */
  highestM: number;
  hasSeas: boolean;
  /** The world's resolution. */
  cells: number;
  /** As in render/sunlight.py. Its density is 0 with no air, and colours are linear. */
  air: { density: number; opticalDepth: Vector; haze: Vector; zenith: Vector };
  tileSide: number;
  finestLevel: number;
  /** The first level that shows the zoom's ground. */
  closeLevel: number | null;
  hasNames: boolean;
  months: string[];
  layers: Record<string, { title: string; hasMonths: boolean; isNatural: boolean; flow: string | null }>;
  classes: Record<string, { title: string; labels: string[] }>;
}

export type Scale = { label: string; ticks: number[]; colours: number[][] };
export type Legend = { scales: Scale[]; swatches: [label: string, colour: string, isLine: boolean][] };
export type PackedField = { n: number; step: number; bytes: string };

/** The cells round a place with their bilinear weights, and the place's twelve months. */
export interface Cells {
  weights: number[];
  ground: Record<string, number[]>;
  temperature: number[];
  precipitation: number[];
  /** Whether the world is finer than the copy that these came from. */
  isRough?: boolean;
}

export interface NameStyle {
  font: string;
  ink: string;
  /** The feature's size on the screen, in ems, from which it is named. */
  least: number;
  sizes: [number, number];
  spacing: number;
  capitals: boolean;
  rank: number;
  isTown: boolean;
}

export interface PackedFeature {
  name: string;
  kind: string;
  place: LatLon;
  /** In radians: a width, a river's length, or a peak's isolation. */
  size: number;
  course?: LatLon[];
  heightM?: number;
  population?: number;
  hasArea?: boolean;
  isUsers?: boolean;
}

export interface PackedNames {
  features: string;
  areas: { features: number[]; cells: PackedField }[];
  styles: Record<string, NameStyle>;
  inks: Record<"onDark" | "onLight", Record<string, string>>;
}

export interface Route {
  path: LatLon[];
  length_km: number;
  days: number;
  legs: { by: string; length_km: number }[];
}

/** What the viewer shows: embedded.js reads it from the page, and served.js from a server. Month 0 is the year. */
export interface World {
  about: Description;
  picture(layer: string, month: number, tile: Tile, signal: AbortSignal): Promise<ImageBitmap>;
  /** Metres, in rows of `HEIGHTS_SIDE`. */
  heights(tile: Tile, signal: AbortSignal): Promise<Float32Array>;
  legend(layer: string, month: number, signal: AbortSignal): Promise<Legend>;
  flow(name: string, signal: AbortSignal): Promise<PackedField>;
  cells(point: Vector, level: number, signal: AbortSignal): Promise<Cells>;
  names(signal: AbortSignal): Promise<PackedNames>;
  settlements?(tile: Tile, signal: AbortSignal): Promise<PackedFeature[]>;
  route?(from: LatLon, to: LatLon, signal: AbortSignal): Promise<Route>;
  /** The viewer sets this, to hear when a server stops answering and when it answers again. */
  onConnection?: (isUp: boolean) => void;
}

export type Place = { lat: number; lon: number; x: number; y: number };

/** It takes over the pointer. A place is null in space. */
export interface Tool {
  cursor?: string;
  /** True takes this drag, and anything else leaves it to move the globe. */
  down?(place: Place | null, event: PointerEvent | KeyboardEvent): boolean | void;
  move?(place: Place | null, event: PointerEvent): void;
  up?(place: Place | null, event: PointerEvent | KeyboardEvent): void;
  cancel?(): void;
  hover?(place: Place | null): void;
  tap?(place: Place | null): void;
}
