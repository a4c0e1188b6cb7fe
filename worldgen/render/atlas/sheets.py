"""The atlas's paper and type."""

from typing import Any

from matplotlib.figure import Figure

A4_INCHES = 11.69, 8.27
STYLE: Any = {
    "font.size": 10,
    "font.family": ["STIXGeneral", "DejaVu Sans"],  # the maps' own, and one with more letters
    "text.color": "#26303a",
    "text.parse_math": False,  # or a title's dollar signs would start a formula
    "text.usetex": False,
    "axes.edgecolor": "#9aa3ad",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # or its place is worked out from every tick
    "axes.titlesize": 11,
    "legend.frameon": False,
}


def sheet(heading: str = "", note: str = "", background: str = "white") -> Figure:
    page = Figure(A4_INCHES, facecolor=background)
    page.text(0.05, 0.92, heading, size=25)
    page.text(0.05, 0.885, note, size=11.5, color="#5b6672")
    return page
