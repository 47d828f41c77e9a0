"""Parse, roll and write everyday expressions, side by side with Avrae's `d20` package.

    pip install -e ".[bench]" && python benchmarks/dice.py

Turnkeeper rolls the bot's own die, which draws on the operating system's secure source, and `d20`
uses `random`. The two take turns, in processor time, and the median of the rounds' ratios is
judged. The exit status is 1 if a goal is missed.
"""

import statistics
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count, cycle, islice

import d20  # type: ignore[import-untyped]

from turnkeeper.randomness import secure_die
from turnkeeper_rules.dice import roll

ROUNDS = 15
ROLLS_IN_A_ROUND = 2_000
# Forms that both parse alike. The number is varied to make expressions that neither has cached.
EVERYDAY = (
    "1d20+{}",
    "1d20-{}",
    "2d20kh1+{}",
    "2d6+{}",
    "1d8+2d6+{}",
    "4d6kh3+{}",
    "8d6+{}",
    "2d6ro<3+{}",
    "(1d8+{})*2",
    "1d8[slashing]+1d6[fire]+{}",
)


def ours(text: str) -> str:
    return str(roll(text, secure_die)[0])


def theirs(text: str) -> str:
    return str(d20.roll(text))


def repeated() -> Iterator[str]:
    return cycle(form.format(3) for form in EVERYDAY)


def never_seen() -> Iterator[str]:
    return (form.format(number) for number in count(4) for form in EVERYDAY)


def rate(roller: Callable[[str], str], texts: Sequence[str]) -> float:
    start = time.process_time()
    for text in texts:
        roller(text)
    return len(texts) / (time.process_time() - start)


def compare(name: str, texts: Iterator[str], goal: float) -> bool:
    rounds = [list(islice(texts, ROLLS_IN_A_ROUND)) for _ in range(ROUNDS)]
    rates = [(rate(ours, batch), rate(theirs, batch)) for batch in rounds]
    ratio = statistics.median(our_rate / their_rate for our_rate, their_rate in rates)
    our_rate, their_rate = map(statistics.median, zip(*rates, strict=True))
    print(
        f"{name:<11} Turnkeeper {our_rate:>7,.0f}/s   d20 {their_rate:>7,.0f}/s   "
        f"{ratio:.2f}x (goal {goal}x)"
    )
    return ratio >= goal


def main() -> int:
    met = [compare("repeated", repeated(), 3.0), compare("never seen", never_seen(), 2.0)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
