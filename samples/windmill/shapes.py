"""A few solids as triangle lists, and the arithmetic to place them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import numpy.typing as npt

Floats = npt.NDArray[np.floating[Any]]
Triple = Sequence[float]


def quaternion(degrees: Triple) -> Floats:
    """x, y, z, w of a turn about X, then Y, then Z."""
    half = np.radians(degrees) / 2
    (cx, cy, cz), (sx, sy, sz) = np.cos(half), np.sin(half)
    return np.array([sx * cy * cz - cx * sy * sz, cx * sy * cz + sx * cy * sz,
                     cx * cy * sz - sx * sy * cz, cx * cy * cz + sx * sy * sz])


def linear_map(degrees: Triple, scale: Triple) -> Floats:
    x, y, z, w = quaternion(degrees)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.asarray((np.eye(3) + 2 * w * cross + 2 * cross @ cross) * np.asarray(scale))


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


@dataclass(frozen=True)
class Shape:
    """Each array has a row for each triangle and a column for each of its corners."""

    positions: Floats
    normals: Floats
    uvs: Floats
    shades: Floats

    def __add__(self, other: Shape) -> Shape:
        return Shape(np.concatenate([self.positions, other.positions]), np.concatenate([self.normals, other.normals]),
                     np.concatenate([self.uvs, other.uvs]), np.concatenate([self.shades, other.shades]))

    def at(self, place: Triple = (0, 0, 0), turn: Triple = (0, 0, 0), scale: Triple = (1, 1, 1)) -> Shape:
        linear = linear_map(turn, scale)
        return replace(self, positions=self.positions @ linear.T + np.asarray(place),
                       normals=unit(self.normals @ np.linalg.inv(linear)))

    def shaded(self, low: float, high: float) -> Shape:
        """From one brightness at the bottom to another at the top, which stands in for soft shadow."""
        y = self.positions[..., 1]
        return replace(self, shades=self.shades * np.interp(y, [y.min(), y.max()], [low, high]))


def joined(shapes: Sequence[Shape]) -> Shape:
    return sum(shapes[1:], shapes[0])


def faceted(positions: Floats, uvs: Floats) -> Shape:
    normals = np.cross(positions[:, 1] - positions[:, 0], positions[:, 2] - positions[:, 0])
    real = np.linalg.norm(normals, axis=-1) > 1e-9
    return Shape(positions[real], np.repeat(unit(normals[real])[:, None], 3, axis=1), uvs[real],
                 np.ones((int(real.sum()), 3)))


def smoothed(shape: Shape) -> Shape:
    _, point = np.unique(shape.positions.reshape(-1, 3).round(5) + 0.0, axis=0, return_inverse=True)
    sums = np.zeros((point.max() + 1, 3))
    np.add.at(sums, point.ravel(), shape.normals.reshape(-1, 3))
    return replace(shape, normals=unit(sums)[point.ravel()].reshape(-1, 3, 3))


def sheet(points: Floats, uvs: Floats) -> Shape:
    """A grid of points, with rows running up and columns to the right as seen from its front."""
    def triangles(grid: Floats) -> Floats:
        a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
        return np.asarray(np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, grid.shape[-1]))
    return faceted(triangles(points), triangles(uvs))


def lathe(profile: Sequence[tuple[float, float]], sides: int, repeats: tuple[float, float] = (1, 1)) -> Shape:
    """A profile of (radius, height), from the bottom up, turned about Y."""
    radius, height = np.array(profile, dtype=float).T[:, :, None]
    around = np.linspace(0, 1, sides + 1)[None]
    angle = 2 * np.pi * (around + 0.5 / sides)
    along = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(profile, axis=0), axis=1))])[:, None]
    points = np.stack(np.broadcast_arrays(radius * np.sin(angle), height, radius * np.cos(angle)), axis=-1)
    uvs = np.stack(np.broadcast_arrays(around * repeats[0], (1 - along / along[-1]) * repeats[1]), axis=-1)
    return sheet(points, uvs)


def ball(radius: float, sides: int = 12) -> Shape:
    angles = np.linspace(0, np.pi, sides // 2 + 2)
    return smoothed(lathe([(radius * np.sin(angle), -radius * np.cos(angle)) for angle in angles], sides))


def roughened(shape: Shape, amount: Triple, seed: int) -> Shape:
    _, point = np.unique(shape.positions.reshape(-1, 3).round(5) + 0.0, axis=0, return_inverse=True)
    offsets = np.random.default_rng(seed).uniform(-1, 1, (point.max() + 1, 3)) * np.asarray(amount)
    return faceted(shape.positions + offsets[point.ravel()].reshape(-1, 3, 3), shape.uvs)


def slab(outline: Sequence[tuple[float, float]], depth: float, tile: float = 1) -> Shape:
    """A convex outline in XY, counter-clockwise, given depth. A texture repeats every `tile` metres."""
    front = np.array([(x, y, depth / 2) for x, y in outline])
    back = front * [1, 1, -1]
    faces = [(front[0], front[i], front[i + 1]) for i in range(1, len(front) - 1)]
    faces += [(back[0], back[i + 1], back[i]) for i in range(1, len(front) - 1)]
    for i in range(len(front)):
        faces += [(front[i - 1], back[i - 1], back[i]), (front[i - 1], back[i], front[i])]
    shape = faceted(np.array(faces), np.array(faces)[..., :2])
    facing = np.abs(shape.normals).argmax(axis=-1)
    x, y, z = np.moveaxis(shape.positions, -1, 0)
    return replace(shape, uvs=np.stack([np.where(facing == 0, z, x), np.where(facing == 1, z, -y)], axis=-1) / tile)


def box(width: float, height: float, depth: float, tile: float = 1) -> Shape:
    x, y = width / 2, height / 2
    return slab([(-x, -y), (x, -y), (x, y), (-x, y)], depth, tile)


def arch(width: float, height: float, depth: float) -> Shape:
    """A door, standing on the origin."""
    radius = width / 2
    top = [(radius * np.cos(a), height - radius + radius * np.sin(a)) for a in np.linspace(0, np.pi, 7)]
    return slab([(-radius, 0), (radius, 0), *top], depth)
