"""What the vendor's runtime samples rely on. Several of these are races that hardware wins."""

from pathlib import Path

import pytest
from support.ascendc import compile_source
from support.native import run

pytestmark = pytest.mark.mistake

SOURCE = Path(__file__).with_name("reliances.asc").read_text(encoding="utf-8")
FREED_SAFELY = ["0", "0", "0", "0"]
# What each scenario prints after its equals signs.
OUTCOMES = {
    "stop": ["0", "507035 1", "507035", "1", "0", "0"],
    "usable": ["0", "1"],
    "not complete": ["1", "1"],
    "timeout": ["507046", "507047", *FREED_SAFELY],
    "stream stop": ["0", "507000", *FREED_SAFELY],
    "stream abort": ["0", "507035", *FREED_SAFELY],
    "many launches": ["3002"],
    "vector limit": ["word: 0"],
    "cube limit": ["word: 0"] * 8,
    "own handler": ["507035", "1"],
}
RACES = {"never waited for": ["word: 0"], "copy racing": ["1"]}


def outcome(scenario):
    done = run(compile_source(SOURCE), scenario, ASCENDRT_CHECK=0)
    return [line.rpartition(" = ")[2] for line in done.stdout.splitlines()]


@pytest.mark.parametrize("scenario", OUTCOMES)
def test_scenario(scenario):
    assert outcome(scenario) == OUTCOMES[scenario]


def test_by_default_later_tasks_still_run():
    launch, *callbacks, waited, count, freed, reset = outcome("continue")
    assert sorted(callbacks) == ["1", "507035 1"]
    assert [launch, waited, count, freed, reset] == ["0", "507035", "2", "0", "0"]


@pytest.mark.parametrize("scenario", RACES)
def test_a_race_is_won_every_time(scenario):
    assert [outcome(scenario) for _ in range(20)] == [RACES[scenario]] * 20
