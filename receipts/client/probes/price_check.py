from ..json_values import Json, same
from .allow_list import AllowList
from .fetch import address_of, fetch
from .probe import Facts, Probe
from .result import CouldNotCheck


class PriceCheck(Probe, frozen=True, kw_only=True, tag="price_check"):
    """The page at `url` asks this `price`, in this `currency` (such as EUR), at a CSS `selector` if one is given."""

    url: str
    price: float | None = None
    currency: str | None = None
    selector: str | None = None
    tolerance: float = 0  # in the currency's units

    def __post_init__(self) -> None:
        address_of(self.url)
        if self.currency is not None and not (len(self.currency) == 3 and self.currency.isalpha()):
            raise ValueError("`currency` is a three-letter code, such as USD")

    def _claimed(self) -> Facts:
        facts: Facts = {"found": True} if self.price is None else {"price": self.price}
        return facts | ({"currency": self.currency.upper()} if self.currency else {})

    def _actual(self, allow: AllowList) -> Facts:
        amount, currency = self._price(allow, self.price)
        facts: Facts = {"found": True} if self.price is None else {"price": amount}
        # A bare $ or kr names no one currency, and then that fact is left out.
        return facts | ({"currency": currency} if self.currency and currency else {})

    def _reading(self, allow: AllowList) -> float:
        return self._price(allow, None)[0]

    def _agrees(self, claimed: Json, actual: Json) -> bool:
        if isinstance(actual, float):
            return bool(abs(actual - claimed) <= self.tolerance + 1e-9)
        return same(claimed, actual)

    def _price(self, allow: AllowList, claimed: float | None) -> tuple[float, str | None]:
        from .page_prices import prices_on  # the HTML parser is slow to import

        page = fetch(self.url, allow)
        page.require_success()
        prices, declared = prices_on(page, self.selector)
        if self.currency:
            prices = [price for price in prices if price[1] in (None, self.currency.upper())] or prices
        if declared and claimed is not None:
            # Any of a product's offers is its price.
            prices = [price for price in prices if self._agrees(claimed, price[0])] or prices[:1]
        if not prices:
            raise CouldNotCheck("the page shows no price" + (f" at {self.selector}" if self.selector else ""))
        if len({amount for amount, _ in prices}) > 1:
            raise CouldNotCheck("the page shows several prices; name one with `selector`")
        return prices[0]
