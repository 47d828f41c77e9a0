import weakref

from turnkeeper_rules.core import memo


class Thing:
    pass


def test_a_result_is_found_once_for_each_object_and_other_arguments():
    calls = []

    @memo.by_identity
    def doubled(numbers, extra=0):
        calls.append(extra)
        return 2 * sum(numbers) + extra

    numbers = [1, 2]
    assert [doubled(numbers), doubled(numbers), doubled(numbers, 1)] == [6, 6, 7]
    assert calls == [0, 1]


def test_an_object_that_follows_a_dropped_one_gets_its_own_result():
    total = memo.by_identity(sum)
    numbers = range(3 * memo.MOST_KEPT)
    assert [total([number]) for number in numbers] == list(numbers)


def test_old_objects_are_let_go():
    kind, first = memo.by_identity(lambda thing: type(thing)), Thing()
    kind(first)
    first = weakref.ref(first)
    for _ in range(memo.MOST_KEPT):
        kind(Thing())
    assert first() is None
