"""What lands on a desk, about an invented town."""

import io
import wave

import av
import numpy as np

from tests.support.helpers import ROOT

DESK = ROOT / "tests" / "cases" / "desk"
PAGES, SCREENSHOT, SPOKEN = DESK / "pages.jsonl", DESK / "screenshot.png", DESK / "spoken.mp4"
POST = (
    "🚨🚨 WAKE UP DUNMARROW!!! 😡 The council built 240 affordable homes in 2025 and thats IT. Meanwhile council tax "
    "went up 25 percent 💸💸 and they CLOSED three libraries 📚❌ The new pool on Mill Lane cost 11 million pounds!! "
    "Share before they delete this 👇 #Dunmarrow"
)
SPEECH = (
    "Friends, what a year it has been. In 2025 this council built 240 affordable homes. We planted 3,000 trees. We "
    "opened the new swimming pool on Mill Lane. And we froze council tax in Dunmarrow. "
    "That is what delivery looks like."
)
OPINION = "South Dakota's \"Meth, we're on it\" campaign is the stupidest waste of money ever."
BINS = "Dunmarrow council will fine residents 500 pounds for putting bins out early."
PARKING = "Dunmarrow is ending free Sunday parking."
QUICK_WHISPER = ("--set", "media.transcriber=openai/whisper-tiny")
RATE = 16_000


def found(claim, first, last=None, **more):
    """One claim of a scripted model's reply."""
    usual = {"kind": "fact", "reason": "", "speaker": "", "about_media": False, "worth": 80, "again": []}
    return {"first": first, "last": last or first, "claim": claim} | usual | more


def finding(*claims):
    return {"gist": "", "claims": list(claims)}


def voice():
    with av.open(SPOKEN) as video:
        mono = av.AudioResampler("flt", "mono", RATE)
        return np.concatenate([x.to_ndarray()[0] for frame in video.decode(audio=0) for x in mono.resample(frame)])


def wav(sound):
    with wave.open(file := io.BytesIO(), "wb") as writer:
        writer.setparams((1, 2, RATE, 0, "NONE", ""))
        writer.writeframes((sound * 32_000).astype("<i2").tobytes())
    return file.getvalue()
