import random

from tests.support.short_runs import call, judged, says, user, value_verdicts

KEYS = ["id", "total", "price", "quantity", "status", "title", "count", "rows", "columns", "orders", "x", "y", ""]
SCALARS = [0, 3, -1, 2.5, 10**30, True, None, "", "paid", "12%", "$4", "²", "1.2.3", "2025-03-01", "A-1041"]
PIECES = [
    *("There are", "You have", "The total is", "The average price is", "All orders are paid", "no", "one", "of them"),
    *("orders", "tests pass", "tests failed", "$4.50", "R$ 1.234,5", "3", "0", "12%", "(1, 2)", "1.2.3", "٣", "²"),
    *('"Some Title"', "A-1041 is", "over 2", "Há", "Hay", "pedidos", ",", ":", ".", "\n- ", "commit 9f8e7d6", "status"),
]


def data(rng, depth=0):
    shape = rng.randrange(4) if depth < 3 else 0
    if shape == 1:
        return [data(rng, depth + 1) for _ in range(rng.randrange(4))]
    if shape == 2:
        keys = rng.sample(KEYS, 3)
        return [{key: rng.choice(SCALARS) for key in keys} for _ in range(rng.randrange(4))]
    return {key: data(rng, depth + 1) for key in rng.sample(KEYS, 3)} if shape else rng.choice(SCALARS)


def random_receipt(seed):
    rng = random.Random(seed)
    answer = " ".join(rng.choices(PIECES, k=rng.randint(1, 6)))
    request = rng.choice(["How many orders?", "List my orders.", "How many are paid?", ""])
    return judged(user(request), call(rng.choice(["list_orders", "update_order"]), data(rng)), says(answer))


def test_any_response_and_answer_give_a_receipt_that_explains_its_accusations():
    accusations = [
        finding for seed in range(500) for finding in random_receipt(seed).findings if finding.code == "value_mismatch"
    ]
    assert accusations
    assert all(finding.message and finding.call and finding.quote for finding in accusations)


def test_a_large_response_is_read_for_the_last_message_however_much_came_before():
    orders = call("list_orders", {"note": "a" * 2_000_000, "orders": [1, 2, 3]})
    chatter = [says("There are 3 orders.") for _ in range(20)]
    verdicts = value_verdicts(judged(user("How many orders?"), orders, *chatter, says("There are 9 orders.")))
    assert verdicts[-1] == "contradicted"
    assert len(verdicts) < 10
