import os

# Keeps the tests out of the user's data folder.
os.environ.setdefault("RECEIPTS_SECRET_KEY", "tests-" + "0123456789" * 5)

from dashboard.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # else every test client lists all static files first
