"""Finding the prices on an HTML page."""

import re
from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag
from price_parser.parser import parse_number

from ..json_values import Json, from_text
from .fetch import Page

Price = tuple[float, str | None]

_SIGNS = {"€": "EUR", "£": "GBP", "₹": "INR", "US$": "USD", "R$": "BRL"}
_CURRENCY = r"US\$|R\$|[$€£¥₹]|\b(?:USD|EUR|GBP|JPY|CNY|INR|CHF|CAD|AUD|BRL|MXN|SEK|NOK|DKK|PLN|kr|zł)\b"
_AMOUNT = r"(?<![\d.,])(?:\d{1,3}(?:[.,'\u00a0\u202f ]\d{3})+(?!\d)|\d{1,2}(?:,\d\d)+,\d{3}|\d+)(?:[.,]\d{1,2}(?!\d))?"
_WRITTEN = re.compile(rf"({_CURRENCY})\s?({_AMOUNT})|({_AMOUNT})\s?({_CURRENCY})(?!\s?\d)")


def prices_on(page: Page, selector: str | None) -> tuple[list[Price], bool]:
    """The prices, and whether the page declares them as offers for machines to read."""
    soup = BeautifulSoup(page.body, "html.parser", from_encoding=page.charset)
    if selector is None and (offers := list(_declared(soup))):
        return offers, True
    for unseen_or_former in soup.select("script, style, template, del, s, strike, [hidden]"):
        unseen_or_former.extract()
    for cents in soup.select("sup"):
        # Raised cents, as in 19<sup>99</sup>, may have no decimal point in the text.
        if re.fullmatch(r"\d\d", cents.get_text()):
            cents.replace_with(f".{cents.get_text()}")
    if selector is None:
        return _written(soup.get_text(" ")), False
    return [price for element in soup.select(selector) for price in _in_element(element)], False


def _declared(soup: BeautifulSoup) -> Iterator[Price]:
    for script in soup.select('script[type="application/ld+json"]'):
        yield from _offers(from_text(script.get_text()))
    unit = soup.select_one('[itemprop=priceCurrency], meta[property$=":price:currency"]')
    currency = str(unit.get("content") or unit.get_text()).strip() if unit else None
    for element in soup.select('[itemprop=price], meta[property$=":price:amount"]'):
        yield from _offers({"price": element.get("content") or element.get_text(), "priceCurrency": currency})


def _offers(node: Json) -> Iterator[Price]:
    if isinstance(node, dict) and node.get("price") is not None:
        text, currency = str(node["price"]).strip(), node.get("priceCurrency")
        # schema.org prescribes a full stop as the decimal point, so 1.299 is not a thousand here.
        amounts = [(float(text), None)] if re.fullmatch(r"\d+(\.\d+)?", text) else _written(text) or _bare(text)
        for amount, sign in amounts:
            yield amount, currency.upper() if isinstance(currency, str) and len(currency) == 3 else sign
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _offers(child)


def _in_element(element: Tag) -> list[Price]:
    text = " ".join(str(element.get("content") or element.get_text()).split())
    return _written(text) or _bare(text)


def _written(text: str) -> list[Price]:
    # A price's parts often stand in elements of their own.
    joined = re.sub(r"(?<=\d)(?:[.,]? [.,] ?|[.,]\.)(?=\d\d\b)", ".", " ".join(text.split()))
    # Dollars and pounds are not grouped with spaces: "$5 100 left" is five.
    joined = re.sub(r"([$£] ?\d+) ", r"\1; ", joined)
    return [(_amount(match[2] or match[3]), _code(match[1] or match[4])) for match in _WRITTEN.finditer(joined)]


def _bare(text: str) -> list[Price]:
    return [(_amount(amount), None) for amount in re.findall(_AMOUNT, text)]


def _amount(text: str) -> float:
    amount = parse_number(re.sub(r"[\s']", "", text))
    if amount is None:
        raise ValueError(f"{text} is not an amount")
    return float(amount)


def _code(sign: str) -> str | None:
    return sign if len(sign) == 3 and sign.isalpha() else _SIGNS.get(sign)
