"""Numerics on the unit sphere. Nothing here knows of planets.

A field has the shape `(6, n, n)`. Points and vectors are Cartesian, with their three components
on the first axis and z towards the north pole. Lengths are radians, unless a name says otherwise.
"""
