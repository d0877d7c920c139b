"""Reads pages through Django's test client."""

from bs4 import BeautifulSoup


def read(client, url, status=200, **query):
    response = client.get(url, query) if query else client.get(url)
    assert response.status_code == status, url
    return BeautifulSoup(response.getvalue().decode(), "html.parser")


def text_of(element):
    return " ".join(element.get_text().split())


def texts(page, selector):
    return [text_of(element) for element in page.select(selector)]
