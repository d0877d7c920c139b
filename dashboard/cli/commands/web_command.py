from argparse import ArgumentParser, Namespace

from dashboard.server.launch import add_web_arguments, launch


def add_arguments(parser: ArgumentParser) -> None:
    add_web_arguments(parser)


def run(arguments: Namespace) -> int:
    return launch(arguments, workers=0, demo=False)
