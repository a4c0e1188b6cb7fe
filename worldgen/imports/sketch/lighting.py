"""Even out the light on a photograph, and the stains on a paper.

This is Retinex (Horn 1974): in the logarithm of a picture, light changes slowly and paint in
steps. So the small gradients alone, integrated, are the logarithm of the light.
"""

import numpy as np
from PIL import Image
from scipy import fft, ndimage

from worldgen.compute.arrays import Raster

_COLUMNS = 128  # of the coarse picture on which the light is found
_STEP = 0.04  # a greater change in the logarithm from one of its pixels to the next is paint
_BRIDGE_PIXELS = 9  # across a step, the light has the median gradient of so wide a square
_EVEN = 0.04  # a light that varies by less is left alone
_FEW_COLOURS = 24  # a picture with no more was neither photographed nor shaded
_DARK = 16  # added to each channel, so that noise in the shadows is no step


def evenly_lit(rgba: Raster) -> Raster:
    """The picture as if all of it had the light of its brighter parts."""
    rows, columns, _ = rgba.shape
    if Image.fromarray(rgba).getcolors(_FEW_COLOURS):
        return rgba
    size = _COLUMNS, max(round(_COLUMNS * rows / columns), 2)
    coarse = Image.fromarray(rgba[..., :3]).resize(size, Image.Resampling.BOX)
    logarithm = np.log(np.moveaxis(np.array(coarse, np.float32), -1, 0) + _DARK)
    light = _integrated(*(_gentle(np.diff(logarithm, axis=axis)) for axis in (1, 2)))
    if min(rows, columns) < _COLUMNS / 2 or np.ptp(light) < _EVEN:
        return rgba
    gain = Image.fromarray(np.exp(np.quantile(light, 0.85) - light).astype(np.float32))
    fine = np.array(gain.resize((columns, rows), Image.Resampling.BILINEAR))[..., None]
    even = rgba.copy()
    even[..., :3] = ((rgba[..., :3] + np.float32(_DARK)) * fine - _DARK).clip(0, 255)
    return even


def _gentle(gradient: Raster) -> Raster:
    """The light's part of a gradient `(3, rows, columns)`. It changes all channels alike."""
    grey = gradient.mean(axis=0)
    usual = ndimage.median_filter(grey, _BRIDGE_PIXELS).clip(-_STEP, _STEP)
    is_step = (abs(gradient - usual) > _STEP).any(axis=0)
    return np.where(ndimage.binary_dilation(is_step, np.ones((3, 3))), usual, grey)


def _integrated(down: Raster, across: Raster) -> Raster:
    """The field whose gradient is nearest to this one: Poisson's equation, solved by cosines."""
    divergence = np.diff(down, axis=0, prepend=0, append=0)
    divergence += np.diff(across, axis=1, prepend=0, append=0)
    y, x = (2 * np.cos(np.pi * np.arange(n) / n) - 2 for n in divergence.shape)
    eigenvalues = y[:, None] + x
    eigenvalues[0, 0] = np.inf
    return fft.idctn(fft.dctn(divergence) / eigenvalues)
