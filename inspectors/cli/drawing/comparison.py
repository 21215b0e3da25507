"""Draws a comparison in a terminal."""

from itertools import groupby

from inspectors.cli.drawing.console import say
from inspectors.facts.results.comparison import Comparison, Section
from inspectors.share.comparing import TITLES, headline


def show_comparison(comparison: Comparison) -> None:
    say((headline(comparison), "bold"))
    say((f"from {comparison.a} to {comparison.b}", "dim"))
    for section, changes in groupby(comparison.changes, lambda change: change.section):
        say()
        say((TITLES[section], "bold"))
        for each in changes:
            if section is Section.FINDING:
                change = ("new  ", "red") if each.after else ("gone ", "green")
                say(change, f"{each.after or each.before} ", (each.name, "dim"), indent=2)
            else:
                effect = f"  ({each.effect})" if each.effect else ""
                say((each.name, "cyan"), f"  {each.before or 'unknown'} → {each.after or 'unknown'}{effect}", indent=2)
