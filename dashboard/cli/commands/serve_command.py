from argparse import ArgumentParser, Namespace

from dashboard.server.launch import add_web_arguments, launch, positive


def add_arguments(parser: ArgumentParser) -> None:
    add_web_arguments(parser)
    parser.add_argument("--workers", type=positive, default=1, metavar="N", help="processes that judge (%(default)s)")
    parser.add_argument("--demo", action="store_true", help="fill the project 'demo' with made-up runs, once")


def run(arguments: Namespace) -> int:
    return launch(arguments, workers=arguments.workers, demo=arguments.demo)
