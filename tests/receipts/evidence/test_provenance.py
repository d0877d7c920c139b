from itertools import permutations

from receipts.evidence.provenance import Provenance
from receipts.evidence.run import Run
from tests.support.short_runs import call, says, user


def test_a_text_is_known_from_the_step_after_its_source_in_whatever_order_it_is_asked():
    run = Run(id="run", steps=[user("Find it."), call("search", "Order A-1042"), call("fetch", "A-1042"), says("Ok.")])
    for order in permutations(range(4)):
        provenance = Provenance(run)
        assert {step: provenance.has("a-1042", step) for step in order} == {0: False, 1: False, 2: True, 3: True}
        assert not any(provenance.has("A-1043", step) for step in order)
