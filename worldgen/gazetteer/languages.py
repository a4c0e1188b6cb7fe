"""Invented languages: each takes its own share of the sounds of one family."""

import codecs
import re
from bisect import bisect
from itertools import accumulate
from random import Random
from typing import NamedTuple


class Sounds(NamedTuple):
    """Spellings with spaces between them, where a dash is silence."""

    onsets: str  # what a word starts with
    vowels: str
    links: str  # what stands between two vowels
    endings: str  # a last syllable, from its vowel on


FAMILIES = (
    Sounds(
        "h sk v b st th r g f br k s t hr gr n -",
        "a e o i u a e ei y",
        "l r rn ld nd v rv st m nn lm g rsk",
        "ar en und vik ald a heim ey or ing stad ir",
    ),
    Sounds(
        "c g br d t ll m p gl tr b cr rh - -",
        "a e o y i a e ae u",
        "r n l dd rw nn rr v th d nw lw",
        "en an wyn och eth ion or ach yr ell og mor",
    ),
    Sounds(
        "t k m h p r n v w f - -",
        "a a o u i e a ai au",
        "n r k h m t l ng p v",
        "a ui oa i u ea anga o iki ai",
    ),
    Sounds(
        "q z s h m kh sh b d j n t r - -",
        "a a a i u a",
        "r h z b m sh d l hr dr sr mm rz",
        "ar an im ah ir at un ud iya az ad",
    ),
    Sounds(
        "v z dr k b l m r st p gr s br zv -",
        "o e a o i e u",
        "r l v d zh rn sk n tr l br m",
        "ov ava itsa in ets ina ek osk ar no",
    ),
    Sounds(
        "c v l s m t p f c r br - - -",
        "a e o i a e u au",
        "l r n v rr nt ss lv rc m nd st",
        "ia a ano ora is ena ium o ella ento es",
    ),
    Sounds(
        "k t b s ch y d k g - -",
        "a a u o e i",
        "r l rg lt z y sh nd k rk m",
        "an ai uk tau ek ar ul im kul at",
    ),
    Sounds(
        "m k z l t ng b ny s mb w -",
        "a u o i e a",
        "mb ng l nd w z r nz b m",
        "a we i ezi o ani ulu ara e ongo",
    ),
    Sounds(
        "k h s v t p l r j n - -",
        "a i o u e a uo ai",
        "l r v kk ll m nn rv lm t",
        "a o inen ola i ava io umi ari es",
    ),
    Sounds(
        "t ch m x tl z c p y n - -",
        "a o e i a u",
        "l p c tl ch m n y lt z",
        "an co al ec tlan il pa oc ama",
    ),
    Sounds(
        "k s t h m n y sh ts - -",
        "a i o u a e",
        "k r m n s z g sh d w",
        "a i o ai u ano en ami e ora",
    ),
    Sounds(
        "k s v m bh d p n ch g j r -",
        "a a a i u e o",
        "r nd l v m dr sh nj t rm dh",
        "a i ara an pur ali esh ati am und",
    ),
    Sounds(
        "th k m p l n d s t kr - - -",
        "e a o i y e a",
        "r l n th ss r m nth d ph rk",
        "os ia on is a ene ara ys e andra",
    ),
    Sounds(
        "w b h d th st r f m br gr c - -",
        "e a o i a e",
        "ld r n rr nd lm th dd rl v ll",
        "ley by en ow ton mere ing den wick ham",
    ),
)
_KEPT = 0.85  # the share of its family's sounds that a language has
_LETTERS = range(4, 10)
_CLUSTER = re.compile(r"(?<=[^aeiouy])[^aeiouy]+$")
_UNPRONOUNCEABLE = re.compile(r"(.)\1\1|(..+)\2|[aeiouy]{3}|[^aeiouy]{4}|(.).?\3.?\3|yi|iy$|wu|uw")
# Random syllables can spell offensive words. Those that are refused are listed in ROT13.
_RUDE = re.compile(
    codecs.decode(
        "shp|shx|fuvg|phag|xhag|avt|artr|arteb|snt|pbpx|qvpx|cvff|gvg|nahf|nany|encr|anmv|cravf|"
        "intva|frk|cbea|fyhg|juber|phz|nefr|nff|gheq|cbb|xvxr|cnxv|puvax|fcvp|qntb|wrj|wnc|ubzb|"
        "chgn|zreq|xnxn|pnpn|uvgy|fngna|gneq|qvyq|frzra|hevar|zbeba|obare",
        "rot13",
    )
)


class Language:
    """Some of its sounds are commoner than others, which gives its words a look of their own."""

    def __init__(self, family: Sounds, rng: Random) -> None:
        self._parts = []
        for spellings in family:
            sounds = spellings.split()
            # Each sound stays near its usual rank, so the language keeps its family's look.
            ranks = [rank + len(sounds) * rng.random() for rank in range(len(sounds))]
            ranked = [sound.strip("-") for _, sound in sorted(zip(ranks, sounds, strict=True))]
            kept = ranked[: round(_KEPT * len(ranked))]
            self._parts.append((kept, list(accumulate(1 / (9 + k) for k in range(len(kept))))))

    def word(self, rng: Random) -> str:
        while True:
            word = self._attempt(rng)
            if len(word) in _LETTERS and not (_UNPRONOUNCEABLE.search(word) or _RUDE.search(word)):
                return word.capitalize()

    def _attempt(self, rng: Random) -> str:
        (onsets, vowels, links, endings), random = self._parts, rng.random
        word = _pick(onsets, random()) + _pick(vowels, random()) + _pick(links, random())
        if random() < 0.35:
            word += _pick(vowels, random()) + _pick(links, random())
        ending = _pick(endings, random())
        # Where the ending starts with a consonant, the stem keeps only one.
        return (word if ending[0] in "aeiouy" else _CLUSTER.sub("", word)) + ending


def _pick(part: tuple[list[str], list[float]], share: float) -> str:
    sounds, weights = part
    return sounds[bisect(weights, share * weights[-1])]
