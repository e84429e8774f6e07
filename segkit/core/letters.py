"""Letters: their normal form, their case, which are vowels, and the units that a word is cut between."""

import unicodedata
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

import regex

# Suffixes begin with a dependent vowel sign (Hindi लड़क-ों) or a Hebrew or Arabic vowel point, so those marks
# stand alone.
_VOWEL_SIGN = r"[\p{Indic_Syllabic_Category=Vowel_Dependent}\u05b0-\u05bb\u05c7\u064b-\u0650]"
# Raised digits and tone letters (nna⁴², ma˧˥) are tone marks like any accent. A palochka is half a letter.
_ATTACHED = rf"[[\p{{M}}\u200c\u200d⁰¹²³⁴-⁹˥-˩Ӏӏ]--{_VOWEL_SIGN}]"
# A tie bar joins two letters into one sound (t͡s).
_GRAPHEME = rf".(?:[\u035c\u0361].|{_ATTACHED})*"
_FLAGS = regex.V1 | regex.DOTALL
_VOWEL = regex.compile(
    r"[aeiouyæøœıɨʉɯɪʏʊɘɵɤəǝɛɜɞʌɔɐɶɑɒɩʋᵻαεηιουωаеиоуыэюяәөүұіїєӕაეიოუաեէըիոօ"
    rf"{_VOWEL_SIGN}\p{{Indic_Syllabic_Category=Vowel_Independent}}\p{{Hangul_Syllable_Type=V}}]",
    _FLAGS,
)


def nfc(text: str) -> str:
    """The one normalisation that words get before they are compared."""
    return unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """Without the capitals that only style a word. One inside it may be a sound of its own, and stays.

    The length does not change, so an offset into `text` holds for the result.

    >>> [fold(word) for word in ["Evler", "EVLER", "kaNa", "İki Ev"]]
    ['evler', 'evler', 'kaNa', 'iki ev']
    """
    if text.islower():
        return text
    if " " in text:
        return " ".join(map(fold, text.split(" ")))
    styled = len(text) if text.isupper() else 1
    return text[:styled].replace("İ", "i").lower() + text[styled:]


def unaccented(grapheme: str) -> str:
    """
    >>> unaccented("ǟ")
    'a'
    """
    return unicodedata.normalize("NFD", grapheme)[0]


@lru_cache(maxsize=4096)
def is_vowel(grapheme: str) -> bool:
    """Whether a letter usually stands for a vowel, whatever its case and accents."""
    small = grapheme.lower()
    return small != "й" and bool(_VOWEL.match(unicodedata.normalize("NFD", small)))


@lru_cache(maxsize=32)
def _pattern(letters: tuple[str, ...]) -> regex.Pattern[str]:
    longest_first = sorted({nfc(letter) for letter in letters if letter}, key=lambda x: (-len(x), x))
    declared = [rf"(?i-f:{regex.escape(letter)}){_ATTACHED}*" for letter in longest_first]
    return regex.compile("|".join([*declared, _GRAPHEME]), _FLAGS)


def graphemes(word: str, letters: Iterable[str] = ()) -> list[str]:
    """Split a word into letters with their accents, keeping each of the declared `letters` whole.

    >>> graphemes("tsaani", ["ts", "aa"])
    ['ts', 'aa', 'n', 'i']
    """
    declared = tuple(letters)
    if word.isascii() and not declared:
        return list(word)
    return _pattern(declared).findall(word)


def as_typed(pieces: Sequence[str], typed: str) -> list[str]:
    """Respell the NFC `pieces` of a word with the code points that the user typed."""
    if "".join(pieces) == typed:
        return list(pieces)
    respelled, start = [], 0
    for piece in pieces:
        end = next((e for e in range(start, len(typed) + 1) if nfc(typed[start:e]) == piece), None)
        if end is None:
            return list(pieces)
        respelled.append(typed[start:end])
        start = end
    return respelled if start == len(typed) else list(pieces)


def resemble(first: str, second: str) -> bool:
    """Whether two spellings may be one word's, given some other reason to think so.

    >>> resemble("Kapide", "qapide"), resemble("kapide", "tomude")
    (True, False)
    """
    return first == second or SequenceMatcher(None, fold(first), fold(second)).ratio() >= 0.6
