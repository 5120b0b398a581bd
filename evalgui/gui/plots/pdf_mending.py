"""Repairs to a PDF that Qt wrote. Each keeps its length, so that the file's table of offsets stays true."""

import re
import unicodedata

# Where characters share a glyph, Qt names the first: a tab for a space, and a radical for a common
# Chinese character, which a search then misses. Unicode's own folding lacks the simplified radicals.
_MEANT = dict(
    zip(
        "\t⺠⻁⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳",
        " 民虎西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟",
        strict=True,
    )
)


def mended(content: bytes) -> bytes:
    """Remove the time of writing from a PDF, and make its text fit for searching and copying."""
    content = re.sub(rb"/(Creation|Mod)Date \(D:[^)]*\)", lambda found: b" " * len(found[0]), content)
    return re.sub(rb"beginbfrange\n[<>\[\]0-9A-F \n]*endbfrange", _mended_ranges, content)


def _mended_ranges(ranges: re.Match[bytes]) -> bytes:
    # The characters stand in brackets; the numbers before those are glyphs.
    return re.sub(rb"<([0-9A-F]{4})>(?=[<>0-9A-F ]*\])", _meant, ranges[0])


def _meant(found: re.Match[bytes]) -> bytes:
    character = chr(int(found[1], 16))
    if "\u2e80" <= character <= "\u2fd5":
        character = unicodedata.normalize("NFKC", character)
    return b"<%04X>" % ord(_MEANT.get(character, character))
