"""A program that installs conda-forge's Postgres: MAJOR PREFIX."""

import asyncio
import shutil
import sys
from pathlib import Path

import rattler


async def fetch(major: str, prefix: Path) -> None:
    downloads = prefix.with_suffix(".downloads")
    shutil.rmtree(prefix, ignore_errors=True)
    records = await rattler.solve(
        ["conda-forge"],
        [f"postgresql {major}.*"],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
    shutil.rmtree(downloads)


if __name__ == "__main__":
    try:
        asyncio.run(fetch(sys.argv[1], Path(sys.argv[2])))
    except Exception as error:  # The installer's errors share no base class.
        sys.exit(str(error))
