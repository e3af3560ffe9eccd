# Decode base64 batches of binary GPS fixes, drop glitches, simplify each track and export GeoJSON.
import base64
import json
import math
import random
import struct
import zlib
from collections import namedtuple
from datetime import UTC, datetime
from itertools import pairwise

N = 66
random.seed(104)
Fix = namedtuple("Fix", "time lat lon")


def upload(device):
    lat, lon, heading, data = 48.1, 11.5, 0.0, bytearray(b"TRK1")
    for step in range(500):
        heading += random.gauss(0, 0.3)
        lat, lon = lat + 2e-4 * math.cos(heading), lon + 3e-4 * math.sin(heading)
        glitch = 0.05 if step and random.random() < 0.01 else 0
        data += struct.pack("<Iii", 1717200000 + device * 9000 + step * 5, int((lat + glitch) * 1e7), int(lon * 1e7))
    return base64.b64encode(data).decode("ascii")


def metres(a, b):
    dlat, dlon = math.radians(b.lat - a.lat), math.radians(b.lon - a.lon)
    h = math.sin(dlat / 2) ** 2 + math.cos(math.radians(a.lat)) * math.cos(math.radians(b.lat)) * math.sin(dlon / 2) ** 2
    return 2 * 6371000 * math.asin(math.sqrt(h))


def simplify(points, tolerance):
    if len(points) < 3:
        return points
    a, b = points[0], points[-1]
    span = math.hypot(b.lon - a.lon, b.lat - a.lat) or 1e-12
    offset, index = max((abs((b.lon - a.lon) * (a.lat - p.lat) - (a.lon - p.lon) * (b.lat - a.lat)) / span, i)
                        for i, p in enumerate(points[1:-1], 1))
    if offset <= tolerance:
        return [a, b]
    return simplify(points[:index + 1], tolerance)[:-1] + simplify(points[index:], tolerance)


features, daily = [], {}
for device in range(N):
    track = []
    for time, lat, lon in struct.iter_unpack("<Iii", base64.b64decode(upload(device)).removeprefix(b"TRK1")):
        fix = Fix(time, lat / 1e7, lon / 1e7)
        if not track or metres(track[-1], fix) / (fix.time - track[-1].time) < 50:
            track.append(fix)
    for a, b in pairwise(track):
        day = datetime.fromtimestamp(b.time, UTC).date()
        daily[day] = daily.get(day, 0) + metres(a, b)
    line = [[round(p.lon, 5), round(p.lat, 5)] for p in simplify(track, 1e-4)]
    features.append({"type": "Feature", "properties": {"fixes": len(track)}, "geometry": {"type": "LineString", "coordinates": line}})

geojson = json.dumps({"type": "FeatureCollection", "features": features})
print(len(features), "tracks,", len(geojson), "characters, crc", zlib.crc32(geojson.encode()))
print(", ".join(f"{day:%a %d %b} {total / 1000:.1f} km" for day, total in sorted(daily.items())))
