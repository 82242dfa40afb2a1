"""A made-up person, and the files that different loggers would write of them. SciPy is the independent reference."""

import struct
from xml.sax.saxutils import escape

import numpy as np
import polars as pl
from scipy.spatial.transform import Rotation

from headwise import Recording

FORWARD = [0.0, 0.0, 1.0]


def unity_rotation(pitch, yaw, roll):
    return Rotation.from_euler("YXZ", np.column_stack(np.broadcast_arrays(yaw, pitch, roll)), degrees=True)


def unity_euler(head):
    return Rotation.from_quat(head).as_euler("YXZ", degrees=True)[:, [1, 0, 2]] % 360


def person(seconds=12.0, rate=90.0, facing=50.0, time=None, lag=0.0):
    """Turns to a new target every two seconds, and shakes or nods at it."""
    time = np.arange(0, seconds, 1 / rate) if time is None else time

    def head_at(t):
        phase, number = t % 2, t // 2
        swing = np.where(phase > 0.8, np.sin(np.pi * (phase - 0.8) / 1.0) ** 2, 0) * (phase < 1.8)
        swing = 9 * swing * np.sin(4 * np.pi * (phase - 0.8))
        turn = np.clip(phase / 0.4, 0, 1)
        yaw = target(number - 1) + (target(number) - target(number - 1)) * turn * turn * (3 - 2 * turn)
        return unity_rotation(5 + swing * (number % 2), yaw + swing * (1 - number % 2), 3 + swing / 9)

    def target(number):
        return facing + 18 * np.sin(2.4 * number)

    seen = time - lag
    noise = np.random.default_rng(0).normal(0, 0.05, (2, len(time)))  # without it, gaze counts as frozen
    world = unity_rotation(8 + 4 * np.cos(seen // 2) + noise[0], target(seen // 2) + noise[1], 0).apply(FORWARD)
    position = np.column_stack([0.3 + 0.05 * np.sin(time), 1.6 + 0.01 * np.cos(time), -0.4 + 0.002 * time])
    return Recording(time, head_at(time).as_quat(), head_at(seen).inv().apply(world), position=position)


def world_gaze(recording):
    return Rotation.from_quat(recording.head).apply(recording.gaze)


def named(pattern, values, parts="xyzw"):
    return {pattern.format(part): column for part, column in zip(parts, np.asarray(values).T, strict=False)}


def packed(values, separator=", "):
    return ["(" + separator.join(f"{value:.7f}" for value in row) + ")" for row in values]


def own_columns(recording):
    columns = {"time": recording.time} | named("head_q{}", recording.head) | named("head_{}", recording.position)
    return columns | named("gaze_{}", recording.gaze)


def save(path, columns, separator=",", **options):
    pl.DataFrame(columns).write_csv(path, separator=separator, **options)
    return path


def sranipal_columns(recording, device_time=None):
    device = np.round(recording.time * 1000).astype(np.int64) if device_time is None else device_time
    ticks = 638342794000115346 + np.round(recording.time * 1e7).astype(np.int64)
    columns = {"time(100ns)": ticks, "time_stamp(ms)": device, "time(UnityVideoPlayer)": recording.time * 0}
    for side in "LR":
        columns[f"eye_valid_{side}"] = np.full(len(recording), 31)
        columns |= named(f"gaze_direct_{side}.{{}}", recording.gaze * [-1, 1, 1])
    return columns | named("helmet_pos_{}", recording.position) | named("helmet_rot_{}", unity_euler(recording.head))


def assert_same(found, truth, degrees=1e-3, gaze=True, position=True):
    assert len(found) == len(truth)
    np.testing.assert_allclose(found.time - found.start, truth.time - truth.start, atol=2e-7)
    apart = (Rotation.from_quat(found.head).inv() * Rotation.from_quat(truth.head)).magnitude()
    assert np.degrees(apart).max() < degrees
    if gaze:
        np.testing.assert_allclose(found.gaze, truth.gaze, atol=np.radians(degrees))
    if position:
        np.testing.assert_allclose(found.position, truth.position, atol=1e-6)


def xdf_stream(name, kind, channels, time, values, *, rate=0.0, offset=0.0):
    """`channels` are labels, or metadata for each, or just a count. Its own clock is `offset` behind the recorder's."""
    text = kind == "Markers"
    listed = [] if isinstance(channels, int) else [it if isinstance(it, dict) else {"label": it} for it in channels]
    described = "".join(
        "<channel>" + "".join(f"<{key}>{escape(value)}</{key}>" for key, value in it.items()) + "</channel>"
        for it in listed
    )
    header = (
        f"<?xml version='1.0'?><info><name>{name}</name><type>{kind}</type>"
        f"<channel_count>{len(listed) or channels}</channel_count><nominal_srate>{rate}</nominal_srate>"
        f"<channel_format>{'string' if text else 'double64'}</channel_format>"
        f"<desc>{described and f'<channels>{described}</channels>'}</desc></info>"
    )
    chunks = [(2, header.encode())]
    for start in range(0, len(time), 100):
        body = b""
        for stamp, row in zip(time[start : start + 100], values[start : start + 100], strict=True):
            cells = bytes([1, len(row)]) + row.encode() if text else struct.pack(f"<{len(row)}d", *row)
            body += struct.pack("<Bd", 8, stamp - offset) + cells
        chunks.append((3, struct.pack("<BI", 4, len(time[start : start + 100])) + body))
    return chunks + [(4, struct.pack("<dd", when - offset, offset)) for when in (0, 5, 10, 15)]


def save_xdf(path, *streams):
    def chunk(tag, content):
        return struct.pack("<BIH", 4, len(content) + 2, tag) + content

    chunks = [chunk(tag, struct.pack("<I", id_) + body) for id_, it in enumerate(streams, 1) for tag, body in it]
    path.write_bytes(b"XDF:" + chunk(1, b"<?xml version='1.0'?><info><version>1.0</version></info>") + b"".join(chunks))
    return path


def head_stream(recording, name="Unity.Pose", **options):
    labels = ["PosX", "PosY", "PosZ", "RotW", "RotX", "RotY", "RotZ"]
    values = np.column_stack([recording.position, np.roll(recording.head, 1, axis=1)])
    return xdf_stream(name, "Unity.Transform", labels, recording.time, values, **options)


def gaze_stream(time, gaze, **options):
    return xdf_stream("Eyes", "Gaze", ["DirX", "DirY", "DirZ"], time, gaze, **options)
