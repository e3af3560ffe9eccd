# Parse SRT subtitles, retime them for a new frame rate, merge short cues and write WebVTT.
import hashlib
import random
import re
import statistics
import textwrap
from dataclasses import dataclass, replace
from datetime import timedelta

N = 7000
random.seed(102)
WORDS = "I you never said that we <i>really</i> should go café déjà vu tomorrow… wait, listen ♪ [sighs] okay? home.".split()
STAMP = re.compile(r"(\d+):(\d\d):(\d\d),(\d{3})")


@dataclass(frozen=True)
class Cue:
    start: timedelta
    end: timedelta
    text: str

    @property
    def seconds(self):
        return (self.end - self.start).total_seconds()


def stamp(delta, separator):
    seconds, ms = divmod(delta // timedelta(milliseconds=1), 1000)
    return "%02d:%02d:%02d%s%03d" % (seconds // 3600, seconds // 60 % 60, seconds % 60, separator, ms)


def parse(srt):
    for block in srt.strip().split("\n\n"):
        _, timing, *lines = block.splitlines()
        start, end = (timedelta(hours=int(h), minutes=int(m), seconds=int(s), milliseconds=int(ms))
                      for h, m, s, ms in STAMP.findall(timing))
        text = " ".join(re.sub(r"</?\w+>|\[.*?\]", "", " ".join(lines)).split())
        if text:
            yield Cue(start, end, text[0].upper() + text[1:])


blocks, now = [], timedelta()
for i in range(1, N + 1):
    start = now + timedelta(milliseconds=random.randint(20, 900))
    now = start + timedelta(milliseconds=random.randint(400, 4000))
    blocks.append(f"{i}\n{stamp(start, ',')} --> {stamp(now, ',')}\n{' '.join(random.choices(WORDS, k=random.randint(1, 13)))}")

cues = []
for cue in parse("\n\n".join(blocks)):
    cue = replace(cue, start=cue.start * (25 / 23.976), end=cue.end * (25 / 23.976))
    if cues and cues[-1].seconds < 1.2 and cue.start - cues[-1].end < timedelta(milliseconds=500):
        cues[-1] = Cue(cues[-1].start, cue.end, f"{cues[-1].text} – {cue.text}")
    else:
        cues.append(cue)

vtt = "WEBVTT\n\n" + "\n\n".join(f"{stamp(c.start, '.')} --> {stamp(c.end, '.')}\n{textwrap.fill(c.text, 42)}" for c in cues)
speeds = [len(c.text) / c.seconds for c in cues]
print(f"{len(cues)} cues, median {statistics.median(speeds):.2f} chars/s, {sum(s > 21 for s in speeds)} too fast")
print(hashlib.sha256(vtt.encode()).hexdigest()[:24], vtt.rsplit("\n\n", 1)[1].splitlines())
