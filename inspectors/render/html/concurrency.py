"""Context length against concurrency. It is markup: a second Plotly chart would double a slider's redraw."""

from inspectors.render.html.markup import Html, tag


def concurrency(curve: list[tuple[int, int]], own_length: int | None, batch: int | None) -> Html:
    """A bar for each sequence length. The max batch size is marked where it is near enough to matter."""
    largest = max(count for _, count in curve)
    marked = batch if batch and batch <= 2 * largest else None
    widest = max(largest, marked or 0, 1)

    def bar(length: int, count: int) -> Html:
        return tag(
            "div.own" if length == own_length else "div",
            tag("span", f"{length:,} tokens"),
            tag("span", f"{count:,}"),
            tag(
                "span.track",
                tag("span.bar", style=f"width: {count / widest:.2%}"),
                tag("span.limit", style=f"left: {marked / widest:.2%}") if marked else None,
            ),
        )

    key = f" The dotted line is the max batch size, {marked:,}." if marked else None
    note = tag("p.note", "How many sequences of each length, prompt and output, fit at once.", key)
    return tag("div", note, tag("div.bars", *(bar(*point) for point in curve)))
