"""Distances, splats and regions, against brute force."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from worldgen.sphere.distance import dijkstra_transform, distance_transform
from worldgen.sphere.geometry import great_circle_distance, random_points
from worldgen.sphere.grid import Grid
from worldgen.sphere.regions import label_regions, outline, region_areas
from worldgen.sphere.splat import splat

seeds = st.integers(0, 1000)
METHODS = [(distance_transform, 1e-3), (dijkstra_transform, 0.25)]


def scattered(grid, seed, count):
    sources = np.zeros(grid.size, bool)
    sources[np.random.default_rng(seed).integers(grid.size, size=count)] = True
    return sources.reshape(grid.shape)


def brute_force(grid, sources):
    points = grid.points.reshape(3, -1).astype(float)
    arcs = great_circle_distance(points[:, :, None], points[:, None, sources.ravel()])
    return arcs.min(axis=1).reshape(grid.shape)


@pytest.mark.parametrize(("transform", "cells"), METHODS)
@given(seeds, st.integers(8, 40), st.integers(4, 60))
def test_distance_is_the_great_circle_to_the_named_source(transform, cells, seed, n, count):
    grid = Grid(n)
    sources = scattered(grid, seed, count)
    distance, source = transform(grid, sources)
    assert abs(distance - brute_force(grid, sources)).max() <= cells * grid.spacing
    assert sources.ravel()[source].all()
    to_source = great_circle_distance(grid.points, grid.points.reshape(3, -1)[:, source])
    np.testing.assert_allclose(distance, to_source, atol=1e-4)


@pytest.mark.parametrize(("transform", "cells"), METHODS)
def test_nothing_is_found_past_the_radius(transform, cells):
    grid = Grid(32)
    sources = scattered(grid, 1, 6)
    distance, source = transform(grid, sources, 0.4)
    truth = brute_force(grid, sources)
    assert np.isinf(distance[truth > 0.4001]).all()
    assert np.isfinite(distance[truth < 0.4 - cells * grid.spacing]).all()
    np.testing.assert_array_equal(source < 0, np.isinf(distance))
    assert np.isinf(transform(grid, sources & False).distance).all()


def test_a_face_of_several_tiles_has_no_joins():
    grid = Grid(300)
    sources = scattered(grid, 5, 9)
    found = distance_transform(grid, sources).distance
    np.testing.assert_allclose(found, brute_force(grid, sources), atol=1e-4)


@given(seeds)
def test_splats_equal_the_highest_cone(seed):
    grid, rng = Grid(24), np.random.default_rng(seed)
    centres, radii, heights = random_points(rng, 12), rng.uniform(0.02, 0.9, 12), rng.random(12)
    field = np.zeros(grid.shape, np.float32)
    splat(grid, field, centres, radii, heights, np.array([1.0, 0.0]))
    chords = np.linalg.norm(grid.points[..., None] - centres[:, None, None, None], axis=0)
    cones = heights * np.maximum(1 - chords / (2 * np.sin(radii / 2)), 0)
    np.testing.assert_allclose(field, cones.max(axis=-1), atol=1e-5)


@given(seeds, st.integers(2, 20), st.booleans())
def test_regions_are_scipys_connected_components(seed, n, diagonal):
    grid = Grid(n)
    kinds = np.random.default_rng(seed).integers(-1, 2, grid.size)
    table = grid.neighbours[:, : 8 if diagonal else 4]
    cells, ways = np.nonzero((table >= 0) & (kinds[table] == kinds[:, None]))
    links = sparse.coo_array((np.ones(cells.size), (cells, table[cells, ways])), (grid.size,) * 2)
    theirs = sparse.csgraph.connected_components(links)[1][kinds >= 0]
    labels, count = label_regions(grid, kinds.reshape(grid.shape), diagonal=diagonal)
    ours = labels.ravel()[kinds >= 0]
    np.testing.assert_array_equal(ours, np.unique(theirs, return_inverse=True)[1])
    assert (labels.ravel()[kinds < 0] == -1).all()
    areas = np.bincount(ours, grid.cell_area.ravel()[kinds >= 0])
    np.testing.assert_allclose(region_areas(grid, labels, count), areas)


def test_the_outline_of_a_hemisphere_is_the_equator():
    grid = Grid(16)
    height = grid.points[2]
    np.testing.assert_array_equal(outline(grid, height > 0), abs(height) < 0.6 * grid.spacing)
