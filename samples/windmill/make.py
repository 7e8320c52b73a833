#!/usr/bin/python3
"""Writes ../windmill.glb, the sample scene. Needs python3-numpy and python3-pil."""

from pathlib import Path

import numpy as np

import paint
import props
from glb import Document, linear
from shapes import ball, quaternion

TIMES = np.linspace(0, 6, 25)
WAVE = np.sin(TIMES / TIMES[-1] * 2 * np.pi)
POND = (4.3, 4.2)
FALL_YAW = 38
FIELD, FIELD_YAW = (-4.4, 5.6), -22
ROWS, ROW_GAP, TULIPS, TULIP_GAP = ["Yellow", "Pink", "Violet", "Red"], 0.8, 10, 0.48


def add_materials(scene: Document) -> None:
    for name, color in {"Earth": "#d99c62", "Rock": "#c2bcc6", "Trim": "#fffaf0", "Timber": "#8a5a38",
                        "Door": "#2f9c95", "Needles": "#35a06c", "Leaves": "#7cc24a", "Blossom": "#ffa8c5",
                        "Wool": "#fffdf6", "Soot": "#443c44", "Beak": "#ffa630", "Red petals": "#f0483e",
                        "Yellow petals": "#ffd43b", "Pink petals": "#ff8fb8", "Violet petals": "#a678e8"}.items():
        scene.material(name, color)
    scene.material("Stems", "#4ba446", doubleSided=True)
    scene.material("Canvas", "#fff4dc", doubleSided=True, emissiveFactor=linear("#605848"))
    scene.material("Cloud", emissiveFactor=linear("#707888"))
    scene.material("Lamplight", "#806020", 0.3, emissiveFactor=linear("#ffcf66"))
    scene.material("Meadow")
    for name, picture in {"Stone": paint.courses("#bdb4aa", "#8b8178", 4, 6, 24, 0.1, 5),
                          "Plaster": paint.courses("#fcf0d8", "#eedfc2", 4, 8, 8, 0.02),
                          "Planks": paint.courses("#b9824f", "#74492a", 6, 1, 4, 0.1),
                          "Red tiles": paint.shingles("#e2573f"), "Blue tiles": paint.shingles("#4d8fc4"),
                          "Balloon": paint.stripes(["#f0483e", "#fff4dc", "#2fb0a8", "#fff4dc"]),
                          "Water": paint.stripes(["#62c6ea", "#a5e3f7", "#58bce4", "#7fd3f0", "#d4f3fc",
                                                  "#62c6ea"])}.items():
        scene.material(name, doubleSided=name == "Water")
        scene.texture(name, picture)


def add_mill(scene: Document, parent: int) -> None:
    mill = scene.node("Windmill", parent, place=(-0.8, 0, -3.4), turn=(0, 12, 0), extras={"built": 1782})
    scene.node("Tower", mill, scene.mesh("Tower", props.tower()))
    cap = scene.node("Cap", mill, scene.mesh("Cap", props.cap()), (0, 6.65, 0))
    axle = scene.node("Axle", cap, place=(0, 0.8, 2.8), turn=(-6, 0, 0))
    rotor = scene.node("Rotor", axle, scene.mesh("Hub", {"Red petals": ball(0.36)}), turn=(0, 0, 32))
    sail = scene.mesh("Sail", props.sail())
    for index in range(4):
        scene.node(f"Sail {index + 1}", rotor, sail, turn=(0, 0, 90 * index))
    scene.animate(rotor, "rotation", TIMES, np.array([quaternion((0, 0, 32 + 60 * time)) for time in TIMES]))


def add_village(scene: Document, parent: int) -> None:
    village = scene.node("Village", parent)
    add_mill(scene, village)
    cottage = scene.mesh("Cottage", props.cottage())
    scene.node("Cottage", village, cottage, (5.9, 0, -3.0), (0, -14, 0))
    scene.node("Cottage mirrored", village, cottage, (-6.9, 0, -0.4), (0, 48, 0), (-1, 1, 1))


def add_woods(scene: Document, parent: int) -> None:
    woods = scene.node("Woods", parent)
    for name, parts, spots in [
            ("Fir", props.fir(), [(-5.2, -5.6, 1.35), (-7.6, -4.6, 1), (-3.4, -8.2, 1.1), (2.6, -8, 1.4),
                                  (5.6, -7.2, 1.05), (-9, 3.0, 0.7)]),
            ("Lime tree", props.round_tree("Leaves"), [(2.6, -5.4, 1.0), (-0.4, -8.6, 1.1)]),
            ("Cherry tree", props.round_tree("Blossom"), [(8.9, -0.2, 0.95)]),
            ("Bush", props.bush(), [(-3.5, -1.9, 1), (1.9, -2.6, 0.9), (8.4, -4.4, 1.1), (-7.8, 2.7, 0.9),
                                    (3.0, 9.0, 0.9), (8.9, 3.6, 1)]),
            ("Boulder", props.boulder(), [(7.1, 5.9, 1.1), (7.5, 5.2, 0.6), (4.7, 7.9, 1), (2.2, 2.2, 0.7),
                                          (7.5, 7.0, 0.7)])]:
        mesh = scene.mesh(name, parts)
        for index, (x, z, size) in enumerate(spots):
            scene.node(f"{name} {index + 1}", woods, mesh, (x, 0, z), (0, 67 * index, 0), [size] * 3)


def add_farm(scene: Document, parent: int) -> None:
    farm = scene.node("Farm", parent)
    field = scene.node("Tulip field", farm, place=(FIELD[0], 0, FIELD[1]), turn=(0, FIELD_YAW, 0))
    random = np.random.default_rng(11)
    for row, color in enumerate(ROWS):
        group = scene.node(f"{color} row", field, place=(0, 0, (row - 1.5) * ROW_GAP))
        mesh = scene.mesh(f"{color} tulip", props.tulip(f"{color} petals"))
        for index in range(TULIPS):
            scene.node(f"{color} tulip {index + 1}", group, mesh, ((index - (TULIPS - 1) / 2) * TULIP_GAP, 0, 0),
                       (random.uniform(-7, 7), random.uniform(0, 360), 0), [random.uniform(0.95, 1.2)] * 3)
    fence, panel = scene.node("Fence", farm), scene.mesh("Fence panel", props.fence())
    for index, yaw in enumerate(-52 + 6.9 * np.arange(7)):
        place = (9.95 * np.sin(np.radians(yaw)), 0, 9.95 * np.cos(np.radians(yaw)))
        scene.node(f"Panel {index + 1}", fence, panel, place, (0, yaw, 0))
    flock = scene.node("Flock", farm)
    body, head = scene.mesh("Sheep", props.sheep()), scene.mesh("Sheep head", props.sheep_head())
    for name, x, z, yaw, size in [("Ewe", -2.7, 2.0, 55, 1.15), ("Lamb", -1.5, 2.9, -5, 0.75),
                                  ("Ram", 1.9, 7.4, -25, 1.15)]:
        sheep = scene.node(name, flock, body, (x, 0, z), (0, yaw, 0), [size] * 3)
        neck = scene.node(f"{name} head", sheep, head, (0, 0.8, 0.45))
        scene.animate(neck, "rotation", TIMES, np.array([quaternion((40 * w * w, 15 * w, 0)) for w in WAVE]))


def add_pond(scene: Document, parent: int) -> None:
    pond = scene.node("Pond", parent, place=(POND[0], 0, POND[1]))
    mooring = scene.node("Mooring", pond, place=(0.5, 0, -0.3), turn=(0, 110, 0))
    boat = scene.node("Boat", mooring, scene.mesh("Boat", props.boat()))
    scene.animate(boat, "rotation", TIMES, np.array([quaternion((0, 10 * w, 7 * w)) for w in WAVE]))
    duck = scene.mesh("Duck", props.duck())
    for index, (x, z, size) in enumerate([(-1.3, 0.7, 1.4), (-0.65, 1.25, 0.9), (-0.1, 1.5, 0.9)]):
        scene.node(f"Duck {index + 1}", pond, duck, (x, 0, z), (0, -50 - 12 * index, 0), [size] * 3)


def add_sky(scene: Document) -> None:
    sky, cloud = scene.node("Sky"), scene.mesh("Cloud", props.cloud())
    for name, mesh, place, size, drift in [
            ("Hot-air balloon", scene.mesh("Balloon", props.balloon()), (8.4, 6.6, -3.5), 1.05, (0, 0.4, 0)),
            ("Cloud 1", cloud, (-8.2, 8.2, -1.5), 1.0, (0.5, 0, 0)),
            ("Cloud 2", cloud, (3.2, 9.8, -7.0), 0.7, (-0.4, 0, 0))]:
        node = scene.node(name, sky, mesh, place, (0, 20, 0), [size] * 3)
        scene.animate(node, "translation", TIMES, np.asarray(place) + WAVE[:, None] * np.asarray(drift))


def painted_ground() -> paint.Ground:
    ground = paint.Ground()
    paths = [((-0.1, 10.8), (0.9, 4.0), (-0.3, -1.2)), ((0.2, 1.8), (1.8, -0.2), (4.9, -1.2)),
             ((0.1, 1.2), (-2.5, -0.2), (-5.2, 0.4))]
    for radius, color in [(0.68, "#c9b878"), (0.56, "#ecd7a0")]:
        for start, bend, end in paths:
            ground.stroke(start, bend, end, radius, color)
    along = np.array([np.cos(np.radians(FIELD_YAW)), -np.sin(np.radians(FIELD_YAW))])
    for row in range(len(ROWS)):
        middle = np.array(FIELD) + (row - 1.5) * ROW_GAP * np.array([-along[1], along[0]])
        (x0, z0), (x1, z1) = middle - 2.3 * along, middle + 2.3 * along
        ground.stroke((x0, z0), (x0, z0), (x1, z1), 0.3, "#a8774a")
    mouth = (11.5 * np.sin(np.radians(FALL_YAW)), 11.5 * np.cos(np.radians(FALL_YAW)))
    for margin, color in [(0.28, "#ecd7a0"), (0.05, "#c9f0f7"), (-0.05, "#7fd3f0"), (-0.35, "#62c6ea")]:
        ground.stroke(POND, (4.6, 6.2), mouth, 0.62 + margin, color)
        ground.stroke((3.7, 4.5), POND, (5.4, 3.6), 1.9 + margin, color)
    ground.stroke((3.8, 4.4), POND, (5.3, 3.7), 1.0, "#54b9e4")
    return ground


def build() -> Document:
    scene = Document("Windmill island")
    add_materials(scene)
    island = scene.node("Island")
    for add in (add_village, add_woods, add_farm, add_pond):
        add(scene, island)
    scene.texture("Meadow", painted_ground().with_shadows(scene.world_triangles()))
    terrain = scene.node("Terrain", island)
    scene.node("Meadow", terrain, scene.mesh("Meadow", props.meadow()))
    scene.node("Cliff", terrain, scene.mesh("Cliff", props.cliff()))
    scene.node("Waterfall", terrain, scene.mesh("Waterfall", props.waterfall()), turn=(0, FALL_YAW, 0))
    add_sky(scene)
    lens = {"type": "perspective", "perspective": {"yfov": 0.56, "znear": 0.5, "zfar": 200, "aspectRatio": 16 / 9}}
    scene.node("Postcard", place=(12.4, 15.8, 38.2), turn=(-19, 18, 0), camera=scene.append("cameras", lens))
    return scene


if __name__ == "__main__":
    (Path(__file__).resolve().parent.parent / "windmill.glb").write_bytes(build().encoded())
