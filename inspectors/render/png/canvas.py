"""A sheet that is filled from the top, in the units of a picture that is shown 800 pixels wide."""

import io
import re

from PIL import Image, ImageDraw
from PIL.PngImagePlugin import PngInfo

from inspectors.render.png.fonts import drawable, font

WIDTH, MARGIN, SCALE = 800, 28, 2
INNER = WIDTH - 2 * MARGIN
INK, MUTED, RULE, PAPER = "#1b2330", "#5d6878", "#dde1e8", "#ffffff"
MAX_HEIGHT = 2400


class Canvas:
    def __init__(self) -> None:
        self.y = float(MARGIN)
        self.texts: list[str] = []
        """All that was written, also what the font cannot draw. The file carries it as its description."""
        self._image = Image.new("RGB", (WIDTH * SCALE, MAX_HEIGHT * SCALE), PAPER)
        self._pen = ImageDraw.Draw(self._image)

    @staticmethod
    def width(text: str, size: int, bold: bool = False) -> float:
        return font(size * SCALE, bold).getlength(drawable(text)) / SCALE

    def write(self, x: float, y: float, text: str, size: int, colour: str = INK, bold: bool = False) -> None:
        """One line, whose middle is at `y`."""
        text = " ".join(text.split())
        self.texts.append(text)
        baseline = x * SCALE, (y + 0.34 * size) * SCALE
        self._pen.text(baseline, drawable(text), colour, font(size * SCALE, bold), anchor="ls")

    def centre(self, x: float, y: float, text: str, size: int, colour: str = INK, bold: bool = False) -> None:
        self.write(x - self.width(text, size, bold) / 2, y, text, size, colour, bold)

    def paragraph(
        self, text: str, size: int, colour: str = INK, bold: bool = False, indent: float = 0, max_lines: int = 4
    ) -> None:
        """Past `max_lines` it ends in an ellipsis."""
        room, lines = INNER - indent, [""]
        for word in re.findall(r" ?\S+", " ".join(text[:1200].split())):
            pieces = list(word) if self.width(word, size, bold) > room else [word]
            for piece in pieces:
                ellipsis_width = size if len(lines) == max_lines else 0
                if lines[-1] and self.width(lines[-1] + piece, size, bold) > room - ellipsis_width:
                    lines.append("")
                lines[-1] += piece
        if len(lines) > max_lines:
            lines[max_lines - 1] += "…"
        for line in lines[:max_lines]:
            self.write(MARGIN + indent, self.y + 0.68 * size, line, size, colour, bold)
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
