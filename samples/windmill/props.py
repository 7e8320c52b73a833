"""The meshes of the island, each as its shapes by material. They stand on the origin and face +Z."""

import numpy as np

from paint import GROUND_METRES
from shapes import Shape, arch, ball, box, faceted, joined, lathe, roughened, sheet, slab, smoothed

Parts = dict[str, Shape]


def merged(*all_parts: Parts) -> Parts:
    result: Parts = {}
    for parts in all_parts:
        for material, shape in parts.items():
            result[material] = result[material] + shape if material in result else shape
    return result


def placed(parts: Parts, x: float, y: float, z: float, yaw: float = 0) -> Parts:
    """Moved, and then swung about the origin."""
    return {material: shape.at((x, y, z)).at(turn=(0, yaw, 0)) for material, shape in parts.items()}


def meadow() -> Parts:
    top = lathe([(10.5, 0), (0, 0)], 48)
    rim = lathe([(10.1, -0.75), (10.65, -0.55), (10.75, -0.2), (10.5, 0)], 48)
    whole = top + smoothed(rim).shaded(0.6, 1)
    return {"Meadow": Shape(whole.positions, whole.normals, whole.positions[..., ::2] / GROUND_METRES + 0.5,
                            whole.shades)}


def cliff() -> Parts:
    earth = lathe([(9.0, -2.0), (9.9, -1.7), (10.3, -0.5)], 26)
    rock = lathe([(0, -4.3), (5.0, -4.0), (8.3, -3.5), (9.2, -2.6), (9.2, -1.5)], 21)
    return {"Earth": roughened(earth, (0.2, 0.2, 0.2), 1),
            "Rock": roughened(rock, (0.35, 0.25, 0.35), 2).shaded(0.7, 1)}


def waterfall() -> Parts:
    """From the meadow's edge at +Z."""
    path = [(11.2, -3.0, 0.6), (11.2, -1.9, 0.63), (11.1, -0.9, 0.66), (10.92, -0.2, 0.68), (10.6, 0.04, 0.68),
            (10.2, 0.02, 0.62)]
    points = np.array([[(side * half, y, z - 0.1 * side * side) for side in (-1, -0.5, 0, 0.5, 1)]
                       for z, y, half in path])
    uvs = np.array([[(column / 4, row) for column in range(5)] for row in range(len(path))], dtype=float)
    foam = [ball(radius, 10).at((x, y, 11.2 + z)) for x, y, z, radius in
            [(0, -3.1, 0.1, 0.55), (-0.6, -3.2, 0, 0.42), (0.62, -3.15, 0, 0.45), (1.1, -3.3, 0, 0.25)]]
    return {"Water": smoothed(sheet(points, uvs)), "Cloud": joined(foam)}


def window() -> Parts:
    return {"Trim": box(0.74, 0.84, 0.12) + box(0.06, 0.7, 0.2) + box(0.6, 0.06, 0.19),
            "Lamplight": box(0.56, 0.66, 0.16)}


def door() -> Parts:
    return {"Trim": arch(1.15, 1.75, 0.2), "Door": arch(0.9, 1.6, 0.28),
            "Beak": ball(0.05, 6).at((0.28, 0.75, 0.17)), "Rock": box(1.4, 0.14, 0.7).at((0, 0.07, 0.25))}


def tower() -> Parts:
    posts = [box(0.09, 0.62, 0.09).at((0, 2.75, 2.5)).at(turn=(0, 22.5 * i + 11.25, 0)) for i in range(16)]
    rail = lathe([(2.44, 3.02), (2.57, 3.02), (2.57, 3.12), (2.44, 3.12), (2.44, 3.02)], 16)
    return merged({"Stone": lathe([(2.25, 0), (2.0, 2.3)], 16, (7, 1.3)).shaded(0.7, 1),
                   "Plaster": smoothed(lathe([(1.85, 2.4), (1.5, 4.6), (1.3, 6.6)], 16, (6, 3))).shaded(1, 0.9),
                   "Planks": lathe([(1.9, 2.0), (2.62, 2.3), (2.62, 2.46), (1.7, 2.46)], 16, (8, 1)),
                   "Trim": joined([*posts, rail])},
                  placed(door(), 0, 0, 2.15), placed(window(), 0, 3.85, 1.6), placed(window(), 0, 5.0, 1.43, 67.5),
                  placed(window(), 0, 5.0, 1.43, -67.5), placed(window(), 0, 1.25, 2.07, 67.5))


def cap() -> Parts:
    dome = lathe([(1.72, 0), (1.62, 0.55), (1.3, 1.15), (0.75, 1.7), (0.06, 2.15)], 16, (6, 2))
    return {"Red tiles": smoothed(dome), "Trim": lathe([(0, -0.12), (1.76, -0.12), (1.76, 0.04), (0, 0.04)], 16),
            "Beak": ball(0.17, 8).at((0, 2.25, 0)),
            "Timber": lathe([(0.2, 0), (0.2, 2.9)], 8).at((0, 0.5, 0), (84, 0, 0))}


def sail() -> Parts:
    bars = [box(1.25, 0.06, 0.06).at((0.58, y, 0.02)) for y in np.linspace(0.95, 4.1, 7)]
    points = np.array([[(x, y, -0.03 - 0.1 * np.sin(x / 1.2 * np.pi)) for x in np.linspace(0.05, 1.18, 5)]
                       for y in (0.95, 4.1)])
    return {"Timber": joined([box(0.15, 4.3, 0.13).at((0, 2.15, 0)), box(0.06, 3.2, 0.07).at((1.2, 2.52, 0.02)),
                              *bars]),
            "Canvas": smoothed(sheet(points, points[..., :2]))}


def cottage() -> Parts:
    walls = slab([(-1.5, 0.4), (1.5, 0.4), (1.5, 2.1), (0, 3.5), (-1.5, 2.1)], 3.0, 1.6).shaded(0.85, 1)
    slope = box(3.6, 0.16, 2.65, 1.5).at((0, 2.75, 0.93), (43, 0, 0))
    flowers = [ball(0.11, 6).at((0.5 + 0.17 * i, 1.03, 1.68)) for i in range(5)]
    return merged({"Plaster": walls, "Blue tiles": slope.at(turn=(0, 90, 0)) + slope.at(turn=(0, -90, 0)),
                   "Stone": box(3.12, 0.45, 3.12, 1.6).at((0, 0.22, 0)) + box(0.6, 1.5, 0.6, 1.6).at((0.8, 3.3, -0.5)),
                   "Trim": box(0.24, 0.2, 3.7).at((0, 3.66, 0)) + box(0.76, 0.14, 0.76).at((0.8, 4.1, -0.5)),
                   "Timber": box(0.9, 0.2, 0.26).at((0.84, 0.88, 1.64)), "Red petals": joined(flowers)},
                  {"Lamplight": lathe([(0.24, 0), (0.24, 0.1), (0, 0.1)], 12).at((0, 2.6, 1.5), (90, 0, 0)),
                   "Trim": lathe([(0.33, 0), (0.33, 0.06), (0, 0.06)], 12).at((0, 2.6, 1.5), (90, 0, 0))},
                  placed(door(), -0.6, 0, 1.52), placed(window(), 0.84, 1.4, 1.5),
                  *[placed(window(), x, 1.25, 1.5, yaw) for x in (-0.65, 0.65) for yaw in (90, -90)])


def fir() -> Parts:
    tiers = [roughened(lathe([(0, y + 0.15), (radius, y), (0, y + 1.9)], 9), (0.07, 0.07, 0.07), 4).shaded(0.55, 1)
             for radius, y in [(1.3, 0.7), (1.02, 1.6), (0.72, 2.5)]]
    return {"Timber": lathe([(0.24, 0), (0.18, 1)], 6), "Needles": joined(tiers)}


def crown(lumps: list[tuple[float, float, float, float]]) -> Shape:
    return joined([roughened(ball(radius, 8), [0.09 * radius] * 3, seed).at((x, y, z))
                   for seed, (x, y, z, radius) in enumerate(lumps)]).shaded(0.55, 1)


def round_tree(leaves: str) -> Parts:
    return {"Timber": lathe([(0.32, 0), (0.18, 0.5), (0.15, 1.9)], 6),
            leaves: crown([(0, 2.6, 0, 1.15), (0.8, 2.05, 0.25, 0.75), (-0.8, 2.15, 0.1, 0.8), (0, 2, -0.7, 0.7)])}


def bush() -> Parts:
    return {"Leaves": crown([(0, 0.35, 0, 0.55), (0.55, 0.22, 0.1, 0.38)])}


def boulder() -> Parts:
    return {"Rock": roughened(ball(0.42, 6), (0.08, 0.06, 0.08), 5).at((0, 0.1, 0), scale=(1.2, 0.8, 1))}


def tulip(petals: str) -> Parts:
    leaf = faceted(np.array([[(0, 0, 0.03), (0.17, 0.14, 0), (0.2, 0.38, 0)]]), np.zeros((1, 3, 2)))
    bloom = smoothed(lathe([(0, 0.4), (0.12, 0.44), (0.16, 0.56), (0.11, 0.7), (0, 0.64)], 6))
    return {"Stems": lathe([(0.025, 0), (0.025, 0.45)], 3) + leaf + leaf.at(turn=(0, 160, 0)),
            petals: bloom.shaded(0.7, 1)}


def fence() -> Parts:
    picket = slab([(-0.07, 0), (0.07, 0), (0.07, 0.68), (0, 0.8), (-0.07, 0.68)], 0.05)
    rails = [box(1.2, 0.07, 0.04).at((0, y, -0.04)) for y in (0.22, 0.55)]
    return {"Trim": joined([*rails, *[picket.at((x, 0, 0)) for x in (-0.45, -0.15, 0.15, 0.45)]])}


def sheep() -> Parts:
    curls = [ball(0.27, 8).at((0.22 * np.cos(a), 0.62 + 0.19 * np.sin(a), z))
             for z in (-0.3, 0, 0.27) for a in np.linspace(0, 2 * np.pi, 5, endpoint=False) + 4 * z]
    legs = [lathe([(0.055, 0), (0.07, 0.4)], 6).at((x, 0, z)) for x in (-0.18, 0.18) for z in (-0.28, 0.28)]
    return {"Wool": joined([*curls, ball(0.11, 6).at((0, 0.75, -0.6))]).shaded(0.7, 1), "Soot": joined(legs)}


def sheep_head() -> Parts:
    ears = [ball(0.07, 6).at((0.24 * side, 0.06, 0.1), (0, 0, -20 * side), (1.7, 0.7, 1)) for side in (-1, 1)]
    eyes = [ball(0.045, 6).at((0.1 * side, 0.07, 0.34)) for side in (-1, 1)]
    return {"Soot": joined([ball(0.19, 10).at((0, 0, 0.18), (20, 0, 0), (1, 1, 1.25)), *ears]),
            "Wool": joined([ball(0.14, 8).at((0, 0.18, 0.1)), *eyes])}


def boat() -> Parts:
    hull = lathe([(0.3, -0.02), (0.44, 0.14), (0.5, 0.32)], 12).at(scale=(1, 1, 2))
    inside = lathe([(0.51, 0.32), (0.42, 0.33), (0.34, 0.1), (0, 0.1)], 12).at(scale=(1, 1, 2))
    canvas = slab([(0.06, 0.6), (0.95, 0.6), (0.06, 2.0)], 0.02) + slab([(-0.7, 0.6), (-0.06, 0.6), (-0.06, 1.6)], 0.02)
    return {"Red petals": hull + slab([(0, 2.0), (0.36, 2.1), (0, 2.2)], 0.02).at(turn=(0, 90, 0)),
            "Timber": inside + lathe([(0.035, 0.1), (0.03, 2.2), (0, 2.2)], 6), "Canvas": canvas.at(turn=(0, 90, 0))}


def duck() -> Parts:
    return {"Yellow petals": ball(0.17, 8).at((0, 0.07, 0), (15, 0, 0), (1, 0.8, 1.35)) +
            ball(0.11, 8).at((0, 0.26, 0.14)),
            "Beak": ball(0.05, 6).at((0, 0.24, 0.26), scale=(1.1, 0.5, 1.3))}


def balloon() -> Parts:
    profile = [(0.3, 1.0), (0.62, 1.4), *[(1.3 * np.cos(a), 2.6 + 1.3 * np.sin(a))
                                          for a in np.linspace(-0.6, np.pi / 2, 9)]]
    ropes = [box(0.04, 0.7, 0.04).at((0, 0.7, 0.29)).at(turn=(0, yaw, 0)) for yaw in (45, 135, 225, 315)]
    return {"Balloon": smoothed(lathe(profile, 24, (3, 1))).shaded(0.8, 1), "Trim": joined(ropes),
            "Planks": lathe([(0, 0), (0.27, 0), (0.34, 0.4), (0.28, 0.4), (0, 0.1)], 8, (2, 1))}


def cloud() -> Parts:
    return {"Cloud": joined([ball(radius, 14).at((x, y, z), scale=(1, 0.85, 0.9)) for x, y, z, radius in
                             [(0, 0.25, 0, 0.95), (-1, 0, 0.1, 0.65), (1, 0.05, 0, 0.72), (1.7, -0.1, 0, 0.45),
                              (-1.6, -0.12, 0, 0.4)]]).shaded(0.8, 1)}
