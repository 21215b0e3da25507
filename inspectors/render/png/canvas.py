"""A sheet that is filled from the top, in the units of a picture that is shown 800 pixels wide."""

import io
import re

from PIL import Image, ImageDraw
from PIL.PngImagePlugin import PngInfo

from inspectors.render.png.fonts import drawable, runs

WIDTH, MARGIN, SCALE = 800, 28, 2
INNER = WIDTH - 2 * MARGIN
INK, MUTED, RULE, PAPER = "#1b2330", "#5d6878", "#dde1e8", "#ffffff"
_TALLEST = 2400


class Canvas:
    def __init__(self) -> None:
        self.y = float(MARGIN)
        self.texts: list[str] = []
        """All that was written, which the file carries as its description."""
        self._image = Image.new("RGB", (WIDTH * SCALE, _TALLEST * SCALE), PAPER)
        self._pen = ImageDraw.Draw(self._image)

    @staticmethod
    def width(text: str, size: int, bold: bool = False) -> float:
        return sum(font.getlength(run) for font, run in runs(drawable(text), size * SCALE, bold)) / SCALE

    def write(self, x: float, y: float, text: str, size: int, colour: str = INK, bold: bool = False) -> None:
        """One line, whose middle is at `y`."""
        self.texts.append(text := drawable(text))
        at = x * SCALE
        for font, run in runs(text, size * SCALE, bold):
            self._pen.text((at, (y + 0.34 * size) * SCALE), run, colour, font, anchor="ls")
            at += font.getlength(run)

    def centre(self, x: float, y: float, text: str, size: int, colour: str = INK, bold: bool = False) -> None:
        self.write(x - self.width(text, size, bold) / 2, y, text, size, colour, bold)

    def paragraph(
        self, text: str, size: int, colour: str = INK, bold: bool = False, indent: float = 0, most: int = 4
    ) -> None:
        """Past `most` lines it ends in an ellipsis."""
        room, lines = INNER - indent, [""]
        words = re.findall(r" ?[!-~]+| ?.", drawable(text[:1200]))
        for piece in (each for word in words for each in (word if self.width(word, size, bold) > room else [word])):
            if lines[-1] and self.width(lines[-1] + piece, size, bold) > room - size * (len(lines) == most):
                lines.append("")
            lines[-1] += piece
        for number, line in enumerate(lines[:most], 1):
            self.write(
                MARGIN + indent, self.y + 0.68 * size, line + "…" * (number == most < len(lines)), size, colour, bold
            )
            self.y += 1.32 * size

    def box(self, x: float, y: float, width: float, height: float, colour: str, radius: float = 0) -> None:
        corners = [round(each * SCALE) for each in (x, y, x + max(width, 0.5), y + height)]
        self._pen.rounded_rectangle(corners, radius * SCALE, colour)

    def line(self, points: list[tuple[float, float]], colour: str, width: float) -> None:
        self._pen.line([(x * SCALE, y * SCALE) for x, y in points], colour, round(width * SCALE), joint="curve")

    def png(self) -> bytes:
        description, output = PngInfo(), io.BytesIO()
        description.add_itxt("Description", "\n".join(self.texts))
        self._image.crop((0, 0, WIDTH * SCALE, round(self.y + MARGIN / 2) * SCALE)).save(
            output, "PNG", pnginfo=description
        )
        return output.getvalue()
