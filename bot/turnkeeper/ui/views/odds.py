"""Odds in words."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import ceil

from turnkeeper.play.odds.estimates import SECONDS, Estimate
from turnkeeper.play.odds.matchups import Matchup
from turnkeeper.ui.reply import BLUE, Card, File, Reply
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.combat.turns import sides_standing
from turnkeeper_rules.core.interface.values import Attack, Forecast
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.odds.checks import CheckOdds
from turnkeeper_rules.core.odds.simulation import MOST_ROUNDS, Tally, margin
from turnkeeper_rules.core.parsing.names import listed
from turnkeeper_rules.core.wording import counted, shorten
from turnkeeper_rules.markup import Markup, join, lines, md
from turnkeeper_rules.refusal import Refused

from .chart import RollSummary

_CHART = "odds.png"
_LARGEST_DENOMINATOR = 10_000
_NO_TOTAL = md("A comparison has no total for “at\\_least”. Ask again without comparing.")


def percent(chance: Fraction | float) -> str:
    """Write a chance to one decimal place, but never round it to 0% or 100%."""
    if 0 < chance < 0.001:
        return "under 0.1%"
    if 0.999 < chance < 1:
        return "over 99.9%"
    return f"{round(float(chance) * 100, 1):g}%"


def of_roll(summary: RollSummary, at_least: int | None) -> Reply:
    kind = "Estimated odds" if summary.samples else "Odds"
    title = f"{kind} of {shorten(summary.expression, 100)}"
    if summary.succeeds is None:
        figures = [_spread(summary), *_threshold(summary, at_least)]
        low, high = summary.usual
        usual = f"come to {low:,}" if low == high else f"fall from {low:,} to {high:,}"
        shape = (
            f"Totals from {summary.lowest:,} to {summary.highest:,}, "
            f"with a mean of {_number(summary.mean)}. At least half of all rolls {usual}."
        )
    else:
        figures = [md("Succeeds {}", _chance(summary, summary.succeeds))]
        figures += [] if at_least is None else [_NO_TOTAL]
        shape = f"It succeeds in {percent(summary.succeeds)} of rolls."
    alt_text = f"Bar chart: {title}. {shape}"
    card = Card(title, lines(figures), colour=BLUE, footer=_caveat(summary), image=_CHART)
    return Reply(cards=[card], files=[File(_CHART, summary.png, alt_text)], private=True)


def of_attack(matchup: Matchup, attack: Attack, found: Mapping[str, Forecast]) -> Reply:
    name = matchup.target.name
    how = (
        attack.weapon and f"with {shorten(attack.weapon, 50)}",
        None if attack.distance is None else f"from {attack.distance} ft",
    )
    title = " ".join(filter(None, (matchup.attacker.name, "attacks", name, *how)))
    down = matchup.table.rules.is_down(matchup.target)
    footer = "Exact, for one attack. Damage is the average over hits and misses."
    footer = " ".join(filter(None, (footer, next(iter(found.values())).note)))
    if not matchup.stats_hidden:
        body = _forecast(found[name], down)
    else:
        body = lines(
            (
                md("{}'s numbers are the GM's secret, so here are some guesses.", name),
                *(md("{}: {}", label, _forecast(each, down)) for label, each in found.items()),
            )
        )
        footer += " Each guess is an unhurt foe."
    for tag, note in matchup.table.rules.odds_tags.items():
        if any(tag in each.tags for each in found.values()):
            footer += f" {note}"
    return Reply(cards=[Card(title, body, colour=BLUE, footer=footer)], private=True)


def of_check(creature: AnyCreature, odds: CheckOdds) -> Reply:
    body = lines(
        md("Succeeds **{}**", percent(chance))
        if difficulty is None
        else md("Difficulty {}: succeeds **{}**", difficulty, percent(chance))
        for difficulty, chance in odds.chances.items()
    )
    title, footer = f"{creature.name} checks {odds.tested}", " ".join(("Exact.", *odds.notes))
    return Reply(cards=[Card(title, body, colour=BLUE, footer=footer)], private=True)


def of_fight(table: AnyTable, estimate: Estimate, left_out: Sequence[str] = ()) -> Reply:
    tally = estimate.tally
    if not tally.fights:
        raise Refused(
            f"This fight is too large to play out even once in {SECONDS} seconds. "
            "Try it with fewer creatures."
        )
    characters = [each for each in table.fighters if not each.is_monster]
    risks = [_risk(table, tally, each) for each in characters]
    absent = f"Left out, with no way to a foe: {listed(left_out)}." if left_out else None
    rating = table.rules.rate_fight(table)
    body = lines((*_outcomes(table, tally), _length(tally), *risks, absent, rating))
    title = f"This fight, played out {counted(tally.fights, 'time')}"
    footer = (
        "Everyone follows their standing orders or, with none, fights smart and spends freely. "
        "Margins are for 95% confidence."
    )
    if not estimate.is_final:
        points = counted(ceil(100 * tally.widest_margin), "point")
        title += f" so far: rough, to within {points}"
        footer += " The bot is playing on, and will update this."
    return Reply(cards=[Card(title, body, colour=BLUE, footer=footer)], private=True)


def _spread(summary: RollSummary) -> Markup:
    reach = "totals seen" if summary.samples else "range"
    mean, lowest, highest = _number(summary.mean), f"{summary.lowest:,}", f"{summary.highest:,}"
    return md("Mean **{}** · {} **{}** to **{}**", mean, reach, lowest, highest)


def _threshold(summary: RollSummary, at_least: int | None) -> Iterator[Markup]:
    if at_least is not None and summary.at_least is not None:
        yield md("At least {}: {}", f"{at_least:,}", _chance(summary, summary.at_least))


def _chance(summary: RollSummary, chance: Fraction) -> Markup:
    detail = ""
    if summary.samples:
        detail = f" {_give_or_take(int(chance * summary.samples), summary.samples)}"
    elif 1 < chance.denominator <= _LARGEST_DENOMINATOR:
        detail = f" ({chance.numerator:,} in {chance.denominator:,})"
    return md("**{}**{}", percent(chance), detail)


def _caveat(summary: RollSummary) -> str:
    if summary.samples:
        return f"An estimate from {summary.samples:,} rolls. Exact odds would take too long."
    if summary.cut_off:
        return (
            f"Exact, except that a die's explosions are cut off after {summary.cut_off} in a row."
        )
    return "Exact."


def _forecast(forecast: Forecast, already_down: bool) -> Markup:
    harm = join(", ", (md("**{}** {}", _number(n), name) for name, n in forecast.harm.items()))
    drop = "already down" if already_down else md("drops **{}**", percent(forecast.drop))
    tags = (md("{} **{}**", tag, percent(chance)) for tag, chance in forecast.tags.items())
    return join(
        " · ", (md("hits **{}**", percent(forecast.hit)), *tags, md("damage {}", harm), drop)
    )


def _outcomes(table: AnyTable, tally: Tally) -> Iterator[Markup]:
    def share(count: int) -> Markup:
        return md("**{}** {}", percent(count / tally.fights), _give_or_take(count, tally.fights))

    for side in sides_standing(table):
        yield md("Won by **{}**: {}", side, share(tally.wins[side]))
    if tally.wipeouts:
        yield md("Nobody left standing: {}", share(tally.wipeouts))
    if tally.stalemates:
        yield md("Undecided after {} more rounds: {}", MOST_ROUNDS, share(tally.stalemates))


def _length(tally: Tally) -> Markup | None:
    if not tally.rounds:
        return None
    early, usual, late = map(tally.round_by, (0.1, 0.5, 0.9))
    spread = f" (8 in 10 end in rounds {early} to {late})" if early < late else ""
    return md("Likely to end in round **{}**{}.", usual, spread)


def _risk(table: AnyTable, tally: Tally, creature: AnyCreature) -> Markup:
    if creature.has(DEAD):
        return md("• **{}** is already dead", creature.name)
    drops, dies = (
        percent(each[creature.id] / tally.fights) for each in (tally.drops, tally.deaths)
    )
    if table.rules.is_down(creature):
        return md("• **{}** is already down · dies {}", creature.name, dies)
    return md("• **{}** drops {} · dies {}", creature.name, drops, dies)


def _give_or_take(count: int, trials: int) -> str:
    return f"± {ceil(margin(count, trials) * 1000) / 10:g}%"


def _number(value: Fraction) -> str:
    """To two decimal places at most."""
    whole, hundredths = divmod(abs(round(value * 100)), 100)
    sign = "-" if value < 0 and (whole or hundredths) else ""
    return f"{sign}{whole:,}.{hundredths:02}".rstrip("0").rstrip(".")
