"""Drawn pictures of the inside of a body and of a room."""

import cv2
import numpy as np

TISSUE, FAT, BILE = (170, 70, 65), (200, 140, 70), (150, 140, 50)
DRAPE, GAUZE, TROCAR = (70, 110, 130), (190, 180, 150), (140, 140, 150)


def scene(colour, seed=0, size=(160, 120)):
    """Blotches of a colour in a scope's circle, different for every seed."""
    shade = np.random.default_rng(seed).uniform(0.6, 1.2, (6, 8))
    picture = cv2.resize(shade, size, interpolation=cv2.INTER_CUBIC)[..., None] * colour
    circle = np.zeros(size[::-1], np.uint8)
    cv2.circle(circle, (size[0] // 2, size[1] // 2), round(0.55 * size[1]), 1, -1)
    return (picture * circle[..., None]).clip(0, 255).astype(np.uint8)


def scenes(*stays, size=(160, 120)):
    """From (colour, count) pairs."""
    colours = [colour for colour, count in stays for _ in range(count)]
    return [scene(colour, seed, size) for seed, colour in enumerate(colours)]


def write_on(picture, words, place, colour=(255, 255, 255), scale=0.5):
    """Returns where the ink is."""
    before = picture.copy()
    cv2.putText(picture, words, place, cv2.FONT_HERSHEY_SIMPLEX, scale, colour, 1, cv2.LINE_AA)
    return (picture != before).any(2)
