"""The settings of a real server, read as tests are collected: they are gone from the environment once tests run."""

import os

SETTINGS = {name: value for name, value in os.environ.items() if name.startswith("IQ_")}
